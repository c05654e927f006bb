"""Finer tags for a queue's words, learnt from a sample of what people have decided so far."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from annotator.corpus.reading import tokens_of
from annotator.corpus.visibility import visible_tokens
from annotator.retagging.first_rows import first_rows
from annotator.retagging.ranking import Choice, Lesson, Use, rank, uses_in
from annotator.retagging.refining import Finer, Queue, commonest_first

# The model learns from about this many, shared among the finer tags, however large the corpus.
WORD_TYPES_LEARNT = 500
USES_LEARNT = 300
# A word that has been decided this often counts fully.
FULL_WEIGHT = 3

# Finer tags with their probabilities, likeliest first. Empty while there is nothing to go on.
Ranking = list[tuple[Finer, float]]


def rank_types(queue: Queue, keys: Mapping[int, str]) -> dict[int, Ranking]:
    """For word types, each with its key."""
    uses = {word_type: Use(key) for word_type, key in keys.items()}
    return _rankings(queue, uses, _type_lessons(_decided(queue), keys))


def rank_tokens(queue: Queue, sentences: Collection[int]) -> dict[int, Ranking]:
    """For each waiting token of the sentences."""
    # Told the tag too, the database would go through all of that tag's words.
    found = queue.tokens().filter(sentence__in=sentences).values_list("pk", "word_type", "gold")
    types = {token: word_type for token, word_type, gold in found if gold in queue.ids}
    if not types:
        return {}
    decided = _decided(queue)
    tokens = visible_tokens(queue.member.project).order_by("-pk").values_list("pk", "sentence")
    sample = first_rows(tokens, "gold", decided, _share(USES_LEARNT, decided))
    uses = _uses(queue, {*sentences, *(row[1] for rows in sample.values() for row in rows)})
    lessons = [
        Lesson(uses[token], decided[tag])
        for tag, rows in sample.items()
        for token, _sentence in rows
        if token in uses
    ]
    asked = {token: uses[token] for token in types if token in uses}
    return _rankings(queue, asked, lessons + _type_lessons(decided, {*types.values()}))


def _decided(queue: Queue) -> dict[int, int]:
    """For each id that gold words have, the place of the choice that it amounts to, if any."""
    tree, places = queue.tree, {choice.code: place for place, choice in enumerate(queue.choices)}
    codes = {pk: tree.code(pk, tree.working_level) for pk in queue.counts if pk in tree.nodes}
    return {pk: places[code] for pk, code in codes.items() if code in places}


def _share(sample: int, tags: Collection[int]) -> int:
    return max(1, sample // max(1, len(tags)))


def _type_lessons(decided: Mapping[int, int], asked: Collection[int]) -> list[Lesson]:
    """The commonest words of each choice, and whatever is decided of the words asked about."""
    usages = commonest_first().values_list("word_type__key", "tag", "count")
    sample = first_rows(usages, "tag", decided, _share(WORD_TYPES_LEARNT, decided))
    rows = {row for row in usages.filter(word_type__in=asked) if row[1] in decided}
    rows.update(*sample.values())
    most: dict[str, int] = defaultdict(lambda: FULL_WEIGHT)
    for key, _tag, count in rows:
        most[key] = max(count, most[key])
    return [
        Lesson(Use(key), decided[tag], FULL_WEIGHT * count / most[key])
        for key, tag, count in sorted(rows)
    ]


def _uses(queue: Queue, sentences: Collection[int]) -> dict[int, Use]:
    """Neighbours' tags are read at the queue's level, where refining them changes nothing."""
    codes = {tag: queue.tree.code(tag, queue.tag.level) for tag in queue.tree.nodes}
    uses: dict[int, Use] = {}
    for tokens in tokens_of(sentences, "id", "word_type__key", "gold").values():
        words = [(key, codes.get(tag, "?")) for _token, key, tag in tokens]
        uses.update(zip((token[0] for token in tokens), uses_in(words), strict=True))
    return uses


def _rankings(
    queue: Queue, uses: Mapping[int, Use], lessons: Sequence[Lesson]
) -> dict[int, Ranking]:
    project, tree = queue.member.project, queue.tree
    tags = {tag.id: tag for tag in project.tags.values_list("id", "features", "upos", named=True)}
    choices = [
        Choice(
            [*map(str, tree.lineage(tag.id)), *map("=".join, tree.nodes[tag.id].factors)],
            tag.features,
            project.language.endings.get(tag.upos, {}),
        )
        for tag in (tags[finer.tag] for finer in queue.choices)
    ]
    return {
        pk: sorted(zip(queue.choices, shares, strict=True), key=lambda pair: -pair[1])
        if max(shares) > min(shares) or len(shares) == 1
        else []
        for pk, shares in zip(uses, rank(choices, lessons, [*uses.values()]), strict=True)
    }
