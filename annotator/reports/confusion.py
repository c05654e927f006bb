"""The confusion matrix. Its rows are the gold, and its columns the pre-tags."""

from collections import Counter
from collections.abc import Iterable
from math import ceil, sqrt
from typing import NamedTuple

from annotator.reports.breakdown import Group, Label
from annotator.reports.downloads import Cell

# As many as fit across a page. A larger tag set has its other tags in one last row and column.
MOST_TAGS = 20
SHADES = 4


class Square(NamedTuple):
    # None stands for all the tags that have no row of their own.
    gold: Label | None
    pretag: Label | None
    words: int
    # From 1 to SHADES for errors, and otherwise 0.
    shade: int = 0

    @property
    def query(self) -> str:
        """For the concordance. It is empty for the other tags, which are no one search."""
        return f"pretag={self.pretag.id}&tag={self.gold.id}" if self.gold and self.pretag else ""


class Confusions:
    def __init__(self, groups: Iterable[Group]) -> None:
        self.counts: Counter[tuple[Label, Label]] = Counter()
        for group in groups:
            self.counts[group.gold, group.pretag] += group.words
        self.errors = Counter({pair: n for pair, n in self.counts.items() if pair[0] != pair[1]})
        involved = {label: 0 for pair in self.counts for label in pair}
        for pair, words in self.errors.items():
            for label in pair:
                involved[label] += words
        self.labels = sorted(involved, key=lambda label: (-involved[label], label))

    def taken_for(self) -> dict[Label, list[Square]]:
        """For each gold tag, the wrong pre-tags that it got, commonest first."""
        wrong: dict[Label, list[Square]] = {label: [] for label in self.labels}
        for (gold, pretag), words in self.errors.most_common():
            wrong[gold].append(Square(gold, pretag, words))
        return wrong

    def squares(self) -> list[list[Square]]:
        """For the tags with the most errors. The corner for other tags holds their errors alone."""
        own = {label: label for label in self.labels[:MOST_TAGS]}
        axis = [*own, None] if len(own) < len(self.labels) else [*own]
        errors: Counter[tuple[Label | None, Label | None]] = Counter()
        for (gold, pretag), words in self.errors.items():
            errors[own.get(gold), own.get(pretag)] += words
        most = max(errors.values(), default=1)

        def square(gold: Label | None, pretag: Label | None) -> Square:
            if gold and gold == pretag:
                return Square(gold, pretag, self.counts[gold, gold])
            words = errors[gold, pretag]
            return Square(gold, pretag, words, ceil(SHADES * sqrt(words / most)))

        return [[square(gold, pretag) for pretag in axis] for gold in axis]

    def rows(self, corner: str) -> list[list[Cell]]:
        """The whole matrix, whatever its size."""
        labels = sorted(self.labels)
        rows: list[list[Cell]] = [[corner, *(label.code for label in labels)]]
        rows += [[gold.code, *(self.counts[gold, pretag] for pretag in labels)] for gold in labels]
        return rows
