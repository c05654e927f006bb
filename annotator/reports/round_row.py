"""One line of the log of rounds, in the columns of the Khmer report's Table 2 and some more."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from annotator.projects.models import BatchChoice
from annotator.rounds.figures import Figures, Segmentation

_NOT_SCORED = {
    "unchecked": _("%(words)s unchecked"),
    "doubted": _("%(words)s doubted"),
    "deferred": _("%(words)s deferred"),
    "disputed": _("%(words)s disputed"),
    "recut": _("%(words)s re-cut"),
    "underspecified": _("%(words)s underspecified"),
}


class RoundRow(NamedTuple):
    id: int
    number: int
    corpus_size: int
    trained_words: int
    lexicon_size: int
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
