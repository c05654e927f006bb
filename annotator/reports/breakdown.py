"""One closed round's scores at one level, as its page divides them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import NamedTuple, TypeVar

from annotator.quality.models import DocumentScore, TagScore
from annotator.rounds.figures import Share, is_right
from annotator.tagsets.tree import TagTree

Key = TypeVar("Key", bound=Hashable)


class Label(NamedTuple):
    """A tag as it was at the level, when the round closed."""

    code: str
    id: int


class Group(NamedTuple):
    """Words that are alike in all that the report tells apart."""

    known: bool
    pretag: Label
    gold: Label
    words: int


class Part(NamedTuple):
    """Some of a round's words."""

    known: Share
    unknown: Share

    @property
    def overall(self) -> Share:
        return Share(self.known.right + self.unknown.right, self.known.words + self.unknown.words)

    @property
    def errors(self) -> int:
        return self.overall.words - self.overall.right

    @property
    def unknown_share(self) -> Share:
        return Share(self.unknown.words, self.overall.words)


def groups_of(scores: Iterable[TagScore], tree: TagTree, level: int) -> list[Group]:
    # Several compounds can have one code at a level. The first stands for them all.
    labels: dict[str, Label] = {}

    @cache
    def label(tag: int) -> Label:
        code = tree.code(tag, level)
        return labels.setdefault(code, Label(code, tree.at_level(tag, level)))

    return [
        Group(score.known, label(score.pretag_id), label(score.gold_id), score.words)
        for score in scores
        if is_right(tree, level, score.pretag_id, score.gold_id) is not None
    ]


def parts_by_document(scores: Iterable[DocumentScore], level: int) -> dict[int, Part]:
    parts = (
        (
            score.document_id,
            Part(
                Share(score.known_right, score.known_right + score.known_wrong),
                Share(score.unknown_right, score.unknown_right + score.unknown_wrong),
            ),
        )
        for score in scores
        if score.level == level
    )
    return _most_errors_first((document, part) for document, part in parts if part.overall.words)


def part_of(groups: Iterable[Group]) -> Part:
    right, words = [0, 0], [0, 0]
    for group in groups:
        words[group.known] += group.words
        right[group.known] += group.words * (group.pretag == group.gold)
    return Part(Share(right[True], words[True]), Share(right[False], words[False]))


def parts_by(groups: Iterable[Group], key: Callable[[Group], Key]) -> dict[Key, Part]:
    alike = defaultdict(list)
    for group in groups:
        alike[key(group)].append(group)
    return _most_errors_first((name, part_of(some)) for name, some in alike.items())


def _most_errors_first(parts: Iterable[tuple[Key, Part]]) -> dict[Key, Part]:
    return dict(sorted(parts, key=lambda item: (-item[1].errors, -item[1].overall.words)))


def by_factor(groups: Iterable[Group], tree: TagTree) -> dict[str, Share]:
    """For each factor of the gold tags, such as case, how often the pre-tag has the same value."""
    right: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for group in groups:
        given = set(map(tuple, tree.node(group.pretag.id).factors))
        for factor, value in tree.node(group.gold.id).factors:
            words[factor] += group.words
            right[factor] += group.words * ((factor, value) in given)
    return {factor: Share(right[factor], count) for factor, count in words.most_common()}
