"""Reading sentences and their tokens in bulk, in memory that does not grow with the corpus."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from annotator.corpus.models import Action, Annotation, Layer, Sentence, Token
from annotator.corpus.visibility import visible_documents
from annotator.database.bulk import chunks
from annotator.database.compiled import compiled
from annotator.projects.models import Project

PAGE = 500


class Latest(NamedTuple):
    """What it takes to supersede an annotation, at a fraction of the cost of a model instance."""

    id: int
    version: int
    how: int
    tag_id: int | None
    shown_id: int | None
    comment: str
    author: str | None
    write: UUID
    original_version: int


def in_order(project: Project, sentences: QuerySet[Sentence], *fields: str) -> Iterator[list[Any]]:
    """Pages of named rows in the corpus's order, with `id`, `position` and the given fields."""
    rows = sentences.order_by("position").values_list("id", "position", *fields, named=True)
    documents = visible_documents(project).filter(Exists(sentences.filter(document=OuterRef("pk"))))
    for document in documents.values_list("pk", flat=True):
        page = list(rows.filter(document=document)[:PAGE])
        while page:
            yield page
            after = rows.filter(document=document, position__gt=page[-1].position)
            page = list(after[:PAGE]) if len(page) == PAGE else []


def tokens_of(sentences: Collection[int], *fields: str) -> dict[int, list[tuple[Any, ...]]]:
    """The given fields of each sentence's tokens, in order."""
    tokens: dict[int, list[tuple[Any, ...]]] = defaultdict(list)
    for chunk in chunks(sentences):
        for row in _tokens(chunk, fields=fields):
            tokens[row[0]].append(row[1:])
    return tokens


@compiled
def _tokens(sentences: Collection[int], *, fields: tuple[str, ...]) -> QuerySet[Any, Any]:
    rows = Token.objects.filter(sentence__in=sentences, retired_by=None)
    return rows.order_by("sentence", "position").values_list("sentence", *fields)


def current_annotations(sentences: Collection[int]) -> QuerySet[Annotation]:
    """Those of every layer, on the sentences' present tokens."""
    return Annotation.objects.filter(
        token__sentence__in=sentences, token__retired_by=None, current=True
    )


def annotations_by(actions: QuerySet[Action], *fields: str) -> Iterator[tuple[Any, ...]]:
    """Unless it is given the ids, PostgreSQL expects an import's many rows, and reads them all."""
    for ids in chunks(actions.values_list("pk", flat=True)):
        yield from Annotation.objects.filter(action__in=ids).values_list(*fields)


def latest(tokens: Collection[int], layer: Layer) -> dict[int, Latest]:
    """Each token's current annotation in a layer, if it has one."""
    return {
        row[0]: Latest._make(row[1:])
        for chunk in chunks(tokens)
        for row in _latest(chunk, layer=layer)
    }


@compiled
def _latest(tokens: Collection[int], *, layer: Layer) -> QuerySet[Any, Any]:
    return Annotation.objects.filter(layer=layer, current=True, token__in=tokens).values_list(
        *("token", "id", "version", "how", "tag", "shown", "comment"),
        *("user__username", "action__key", Coalesce("restores", "version")),
    )
