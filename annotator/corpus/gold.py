"""The one function from annotations to gold, and the storing of its result."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.corpus.models import How, Layer, Sentence, Tally, Token, Usage
from annotator.corpus.reading import current_annotations, tokens_of
from annotator.database.bulk import add_to_counts, chunks, set_column, upsert_counts
from annotator.database.compiled import compiled
from annotator.projects.models import Project
from annotator.tagsets.models import Tag
from annotator.tagsets.tree import TagTree

# One token's decisions by layer. None is a deferral; a layer with no decision is absent.
Decisions = Mapping[int, int | None]


class _Sentence(NamedTuple):
    id: int
    gold_words: int
    sealed: bool
    double: bool
    unusable: bool
    machine_tagged: bool
    retired_by: int | None
    document__visible: bool


def gold_of(words: Sequence[Decisions], tree: TagTree, *, double: bool) -> list[int | None]:
    """A sentence's gold. One that two people tag has none until every word of it is settled."""
    gold = [settled(decisions, tree, double=double) for decisions in words]
    return [None] * len(gold) if double and None in gold else gold


def settled(decisions: Decisions, tree: TagTree, *, double: bool) -> int | None:
    if ruling := decisions.get(Layer.ADJUDICATION):
        return ruling
    main, second = decisions.get(Layer.MAIN), decisions.get(Layer.SECOND)
    if not double:
        return main
    return tree.agreed(main, second) if main and second else None


def finished_layers(words: Sequence[Decisions]) -> set[int]:
    """The layers in which every word has a tag or is deferred."""
    return {layer for layer in Layer if words and all(layer in word for word in words)}


def store_gold(project: Project, tree: TagTree, sentences: Collection[int]) -> dict[int, set[int]]:
    """Bring the sentences' gold and its counts up to date, within the caller's transaction.

    Returns each sentence's finished layers.
    """
    finished: dict[int, set[int]] = {}
    usage: Counter[tuple[int, int | None]] = Counter()
    for chunk in chunks(sentences):
        decisions = decisions_in(chunk)
        tokens = tokens_of(chunk, "id", "word_type", "gold")
        changed: dict[int, int | None] = {}
        gold_words: dict[int, int] = {}
        unsealed: dict[int, bool] = {}
        for sentence in map(_Sentence._make, _sentences(chunk)):
            pk = sentence.id
            words = [decisions[token] for token, *_ in tokens[pk]]
            gold = gold_of(words, tree, double=sentence.double)
            if sentence.unusable:
                gold = [None] * len(gold)
            for (token, word_type, old), new in zip(tokens[pk], gold, strict=True):
                if new != old:
                    changed[token] = new
                # A withdrawn document is counted as it stands when it is restored.
                if new != old and sentence.document__visible:
                    usage.update({(word_type, old): -1, (word_type, new): 1})
            if (count := len(gold) - gold.count(None)) != sentence.gold_words:
                gold_words[pk] = count
            needs_no_more = sentence.unusable or sentence.machine_tagged or sentence.retired_by
            # Once both people have finished it, whatever it lacks is for a lead to give.
            with_lead = sentence.double and not sentence.sealed
            finished[pk] = set(Layer) if needs_no_more or with_lead else finished_layers(words)
            needed = {Layer.MAIN, Layer.SECOND} if sentence.double else {Layer.MAIN}
            # Once open it stays open: whatever could be hidden may have been seen.
            if sentence.sealed and needed <= finished[pk]:
                unsealed[pk] = False
        set_column(Token, "gold_id", changed)
        set_column(Sentence, "gold_words", gold_words)
        set_column(Sentence, "sealed", unsealed)
    count_gold(project, usage)
    return finished


def count_gold(project: Project, usage: Mapping[tuple[int, int | None], int]) -> None:
    """Add to the counts of gold by word type and tag. Keys with no tag are passed over."""
    rows = [(word_type, tag, n) for (word_type, tag), n in usage.items() if tag and n]
    if rows:
        upsert_counts(Usage, "word_type_id tag_id", rows)
        by_tag: Counter[int] = Counter()
        for _word_type, tag, n in rows:
            by_tag[tag] += n
        add_to_counts(Tag, by_tag)
        Tally.add(project, gold_words=by_tag.total())


def decisions_in(sentences: Collection[int]) -> dict[int, dict[int, int | None]]:
    """By token."""
    decisions: dict[int, dict[int, int | None]] = defaultdict(dict)
    for token, layer, tag in _decisions(sentences):
        decisions[token][layer] = tag
    return decisions


@compiled
def _decisions(sentences: Collection[int]) -> QuerySet[Any, Any]:
    rows = current_annotations(sentences).exclude(how=How.CLEARED)
    return rows.values_list("token", "layer", "tag")


@compiled
def _sentences(ids: Collection[int]) -> QuerySet[Any, Any]:
    return Sentence.objects.filter(pk__in=ids).values_list(*_Sentence._fields)
