"""A closed round's scored words, by tag and by document, from its snapshot alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, QuerySet, Sum

from annotator.corpus.models import Document
from annotator.projects.models import Project
from annotator.quality.models import DocumentScore, TagScore
from annotator.rounds.figures import Figures, is_right, scored_words
from annotator.rounds.models import Round
from annotator.tagsets.tree import TagTree

# The counts of Figures that a DocumentScore has.
SCORED = [name for name in Figures._fields if name.endswith(("_right", "_wrong"))]


class Scores(NamedTuple):
    by_tag: list[TagScore]
    by_document: list[DocumentScore]


def count_scores(round_: Round) -> Scores:
    """Reads all the round's words. The rows are not saved."""
    tree = TagTree.from_snapshot(round_.tag_tree)
    tags: Counter[tuple[bool, int, int]] = Counter()
    documents: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    fields: tuple[str, ...] = ("token__sentence__document", "blind", "known", "machine", "gold")
    rows = scored_words(round_).values_list(*fields).annotate(Count("pk")).order_by(*fields)
    for document, blind, known, machine, gold, words in rows:
        tags[known, machine, gold] += words
        for level in range(1, tree.working_level + 1):
            counts = documents[document, level]
            if (right := is_right(tree, level, machine, gold)) is not None:
                mark = "right" if right else "wrong"
                counts[f"known_{mark}" if known else f"unknown_{mark}"] += words
                counts[f"blind_{mark}"] += words * blind
    return Scores(
        [
            TagScore(round=round_, known=known, pretag_id=machine, gold_id=gold, words=words)
            for (known, machine, gold), words in tags.items()
        ],
        [
            DocumentScore(round=round_, document_id=document, level=level, **counts)
            for (document, level), counts in documents.items()
        ],
    )


def scores_of(round_: Round) -> Scores:
    """As stored. In the moment between closing and summing up, they are counted afresh."""
    by_tag = list(TagScore.objects.filter(round=round_).order_by("pk"))
    if not by_tag:
        return count_scores(round_)
    return Scores(by_tag, list(DocumentScore.objects.filter(round=round_).order_by("pk")))


def scores_within(
    project: Project, documents: QuerySet[Document], level: int | None
) -> dict[int, dict[str, int]]:
    """By the id of each round that scored words of these documents, the counts of those words.

    With no level, each round's are at the one that it was tagged at.
    """
    scores = DocumentScore.objects.filter(round__project=project, document__in=documents)
    scores = scores.filter(level=level) if level else scores
    rows: Iterable[tuple[int, ...]] = (
        scores.values_list("round", "level").annotate(*map(Sum, SCORED)).order_by("level")
    )
    return {pk: dict(zip(SCORED, sums, strict=True)) for pk, _level, *sums in rows}
