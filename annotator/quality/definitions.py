"""Each figure's name and definition, for headings and tooltips, as docs/quality.md has them."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrPromise


class Definition(NamedTuple):
    name: "StrPromise"
    text: "StrPromise"


DEFINITIONS = {
    "corpus_size": Definition(
        _("Corpus size"), _("Gold words when the round closed, without those of later rounds")
    ),
    "trained_on": Definition(
        _("Trained on"), _("Gold words that the tagger learnt from before it pre-tagged the batch")
    ),
    "lexicon": Definition(_("Lexicon"), _("Different words among those trained on")),
    "scored": Definition(
        _("Words tagged"), _("Pre-tagged words that were gold when the round closed")
    ),
    "accuracy": Definition(
        _("Accuracy"), _("Share of the words tagged whose pre-tag equals the gold")
    ),
    "known": Definition(_("Known words"), _("Accuracy on words that are in the lexicon")),
    "unknown": Definition(_("Unknown words"), _("Accuracy on words that are not in the lexicon")),
    "blind": Definition(
        _("Blind words"), _("Accuracy on the sentences that were shown without suggestions")
    ),
    "segmentation": Definition(
        _("Segmentation"),
        _("F1 of the machine's words against the corrected ones, in finished sentences"),
    ),
    "not_scored": Definition(
        _("Not scored"), _("Pre-tagged words that count in no accuracy, by the reason")
    ),
    "interval": Definition(
        _("95% interval"), _("Wilson's score interval, which takes words to be independent")
    ),
    "unknown_share": Definition(
        _("Share unknown"), _("Share of the words tagged that are not in the lexicon")
    ),
    "errors": Definition(_("Errors"), _("Words tagged whose pre-tag differs from the gold")),
    "precision": Definition(
        _("Precision"), _("Share of the words with this pre-tag whose gold is this tag")
    ),
    "factor": Definition(
        _("Right for the factor"),
        _("Of the words whose gold has this factor, the share whose pre-tag has the same value"),
    ),
    "fall": Definition(
        _("Points lost"), _("Percentage points of the fall in accuracy that this accounts for")
    ),
    "progress": Definition(_("Progress"), _("Gold words now, as a share of the target size")),
    "words": Definition(
        _("Words done"), _("Words that a person gave a tag in the round, counted once a person")
    ),
    "corrections": Definition(
        _("Corrections per 1,000"),
        _("Words not given the suggested tag, per 1,000 done with a suggestion showing"),
    ),
    "minutes": Definition(
        _("Active minutes"),
        _("The gaps between a person's changes, added up without any longer than 5 minutes"),
    ),
    "pace": Definition(_("Minutes per 1,000"), _("Active minutes per 1,000 words done")),
    "compared": Definition(
        _("Words compared"), _("Words that two people each tagged before seeing the other's work")
    ),
    "agreement": Definition(
        _("Agreement"), _("Share of the words compared that both gave the same tag")
    ),
    "kappa": Definition(
        _("Cohen's kappa"),
        _("Agreement beyond chance, with chance taken from each person's own use of the tags"),
    ),
    "alpha": Definition(
        _("Krippendorff's alpha"),
        _("Agreement beyond chance, with chance taken from both people's use of the tags together"),
    ),
    "tag_agreement": Definition(
        _("Agreement on the tag"),
        _("Share of the times that one person gave this tag in which the other did too"),
    ),
    "practice": Definition(
        _("Right in practice"), _("Share of the practice words handed in whose tag equals the gold")
    ),
}
