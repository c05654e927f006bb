"""One line of the log of rounds, in the columns of the Khmer report's Table 2 and some more."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from annotator.projects.models import BatchChoice
from annotator.rounds.figures import Figures, Segmentation

_NOT_SCORED = {
    "unchecked": _("%(words)s that nobody checked"),
    "doubted": _("%(words)s picked for checking because the tagger was unsure"),
    "deferred": _("%(words)s deferred with a question"),
    "disputed": _("%(words)s still waiting for adjudication"),
    "recut": _("%(words)s split or joined"),
    "underspecified": _("%(words)s with a tag too broad for this level"),
}


class RoundRow(NamedTuple):
    id: int
    number: int
    corpus_size: int
    trained_words: int
    lexicon_size: int
    level: int | None
    batch_choice: str
    doubt_first: bool
    figures: Figures
    segmentation: Segmentation

    @property
    def mark(self) -> str:
        """The signs of the footnotes that say why it cannot be compared with an ordinary round."""
        return "*" * (self.batch_choice == BatchChoice.INFORMATIVE) + "†" * self.doubt_first

    @property
    def not_scored(self) -> list[str]:
        counts = ((text, getattr(self.figures, reason)) for reason, text in _NOT_SCORED.items())
        return [text % {"words": f"{words:,}"} for text, words in counts if words]

    @property
    def basis(self) -> str:
        """How many words its accuracy stands on."""
        scored = self.figures.overall.words
        others = sum(getattr(self.figures, reason) for reason in _NOT_SCORED)
        if self.doubt_first:
            text = _("on a spot check of %(scored)s of %(all)s words")
        else:
            text = _("on %(scored)s of %(all)s words") if others else _("on %(all)s words")
        return text % {"scored": f"{scored:,}", "all": f"{scored + others:,}"}
