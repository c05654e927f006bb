"""Agreement between annotators, cut in the ways that the pages show it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from annotator.accounts.models import User
from annotator.quality.coefficients import Agreement, agreement
from annotator.quality.round_work import Pair
from annotator.tagsets.compounds import is_coarse
from annotator.tagsets.tree import TagTree

Pairs = Mapping[Pair, int]
Codes = Counter[tuple[str, str]]


class Line(NamedTuple):
    label: str
    agreement: Agreement


class TagLine(NamedTuple):
    """One tag against all the others together."""

    code: str
    # Words that either person gave it, and those that both did.
    by_either: int
    by_both: int
    agreement: Agreement
    # The tag that the other person most often gave instead, if any.
    rival: str

    @property
    def percent(self) -> float:
        return 200 * self.by_both / (self.by_either + self.by_both)


def as_codes(pairs: Pairs, tree: TagTree, level: int) -> Codes:
    codes: Codes = Counter()
    for pair, words in pairs.items():
        if both := _compared(tree, level, pair.ones_tag_id, pair.others_tag_id):
            codes[both] += words
    return codes


@lru_cache(maxsize=10_000)
def _compared(tree: TagTree, level: int, one: int, other: int) -> tuple[str, str] | None:
    """A word is left out if a tag stops above the level, unless the two differ above it."""
    vague = is_coarse(tree, one, level) or is_coarse(tree, other, level)
    if vague and tree.agreed(one, other):
        return None
    return tree.code(one, level), tree.code(other, level)


def with_suggestions(pairs: Pairs, *, showing: bool) -> Pairs:
    return {pair: words for pair, words in pairs.items() if pair.suggested == showing}


def seen_from(pairs: Pairs, user: int) -> Pairs:
    """A person's pairs, turned so that they are `one`."""
    return {pair if pair.one_id == user else pair.turned(): n for pair, n in pairs.items()}


def by_people(pairs: Pairs, tree: TagTree, level: int) -> list[tuple[str, str, Agreement]]:
    groups: dict[tuple[int, int], dict[Pair, int]] = defaultdict(dict)
    for pair, words in pairs.items():
        groups[pair.one_id, pair.other_id][pair] = words
    users = User.objects.in_bulk({user for people in groups for user in people})
    return sorted(
        (users[one].username, users[other].username, agreement(as_codes(group, tree, level)))
        for (one, other), group in groups.items()
    )


def by_level(pairs: Pairs, tree: TagTree) -> list[Line]:
    names = enumerate(tree.levels[: tree.working_level], 1)
    return [Line(name, agreement(as_codes(pairs, tree, level))) for level, name in names]


def by_tag(codes: Codes) -> list[TagLine]:
    """The tags with the most disagreements come first."""
    tables: dict[str, Codes] = defaultdict(Counter)
    rivals: dict[str, Counter[str]] = defaultdict(Counter)
    for (one, other), words in codes.items():
        for code in {one, other}:
            tables[code][one if one == code else "", other if other == code else ""] += words
        if one != other:
            rivals[one][other] += words
            rivals[other][one] += words
    lines, total = [], codes.total()
    for code, table in tables.items():
        either = table.total()
        table["", ""] = total - either
        rival = min(rivals[code], key=lambda tag: (-rivals[code][tag], tag), default="")
        lines.append(TagLine(code, either, table[code, code], agreement(table), rival))
    return sorted(lines, key=lambda line: (line.by_both - line.by_either, line.code))
