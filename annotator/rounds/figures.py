"""A closed round's figures, from its snapshot alone. docs/leads.md defines each."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, F, QuerySet

from annotator.rounds.models import Outcome, Round, RoundWord
from annotator.tagsets.compounds import is_coarse
from annotator.tagsets.tree import TagTree


class Share(NamedTuple):
    right: int
    words: int

    @property
    def percent(self) -> float | None:
        return 100 * self.right / self.words if self.words else None


class Segmentation(NamedTuple):
    """Words in the machine-cut sentences that people finished."""

    as_cut: int = 0
    as_corrected: int = 0
    in_both: int = 0

    @property
    def f1_percent(self) -> float | None:
        return 200 * self.in_both / (self.as_cut + self.as_corrected) if self.as_cut else None


class Figures(NamedTuple):
    """Counts of the round's words. Only the first four are scored.

    The blind words are among those four. In a doubt-first round the words checked are a biased
    sample, so those four hold the audited words alone, scored on the machine's last tag.
    """

    known_right: int = 0
    known_wrong: int = 0
    unknown_right: int = 0
    unknown_wrong: int = 0
    underspecified: int = 0
    unchecked: int = 0
    deferred: int = 0
    disputed: int = 0
    recut: int = 0
    # Checked in a doubt-first round because they were doubtful.
    doubted: int = 0
    blind_right: int = 0
    blind_wrong: int = 0

    @property
    def blind(self) -> Share:
        return Share(self.blind_right, self.blind_right + self.blind_wrong)

    @property
    def known(self) -> Share:
        return Share(self.known_right, self.known_right + self.known_wrong)

    @property
    def unknown(self) -> Share:
        return Share(self.unknown_right, self.unknown_right + self.unknown_wrong)

    @property
    def overall(self) -> Share:
        return Share(self.known_right + self.unknown_right, self.known.words + self.unknown.words)


def scored_words(round_: Round) -> QuerySet[RoundWord]:
    """The words that count, each with the tag that it is scored on as `machine`."""
    words = round_.words.filter(outcome=Outcome.GOLD)
    if round_.doubt_first:
        return words.exclude(audited=None).annotate(machine=F("audited"))
    return words.annotate(machine=F("pretag"))


def is_right(tree: TagTree, level: int, machine: int, gold: int) -> bool | None:
    """None if the gold does not go as deep as the level, or the tagger was not asked to."""
    if is_coarse(tree, gold, level):
        return None
    if tree.is_underspecified(machine, level) and tree.resolve(machine) in tree.lineage(gold):
        return None
    return tree.code(machine, level) == tree.code(gold, level)


def score(round_: Round, level: int | None = None) -> Figures:
    """At the given level, or at the round's own."""
    tree = TagTree.from_snapshot(round_.tag_tree)
    level = level or tree.working_level
    counts: Counter[str] = Counter()
    for outcome, words in round_.words.values_list("outcome").annotate(Count("pk")):
        counts["doubted" if outcome == Outcome.GOLD else Outcome(outcome).name.lower()] = words
    groups = scored_words(round_).values_list("known", "blind", "machine", "gold")  # type: ignore[misc]
    for known, blind, machine, gold, words in groups.annotate(Count("pk")):
        counts["doubted"] -= words
        right = is_right(tree, level, machine, gold)
        if right is None:
            counts["underspecified"] += words
            continue
        mark = "right" if right else "wrong"
        counts[f"{'known' if known else 'unknown'}_{mark}"] += words
        counts[f"blind_{mark}"] += words * blind
    return Figures(**counts)
