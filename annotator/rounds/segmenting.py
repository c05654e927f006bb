"""Cutting raw text again with what the gold has taught, just before people see it."""

from collections.abc import Callable, Collection, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator.corpus.models import Origin, Sentence, Token
from annotator.corpus.resegmenting import Span, resegment
from annotator.database.bulk import chunks
from annotator.projects.models import Project
from annotator.rounds.pool import begun, pool
from taggers import records

if TYPE_CHECKING:
    from taggers.segmenter.segmenter import Segmenter

DOUBT_BELOW = 0.8
# Conventions are learnt long before this, and a round should not wait for more.
MOST_SENTENCES = 15_000


def segment(
    project: Project,
    gold: Callable[[], Sequence[records.Sentence]],
    sentences: Collection[int],
    segmenter: "Segmenter | None" = None,
) -> "Segmenter | None":
    """Text that came in cut, or that a person has touched, is left as it is.

    Returns the segmenter, which is made from the gold if none is given and a sentence needs one.
    """
    texts: dict[int, str] = {}
    for chunk in chunks(sentences):
        texts.update(_untouched(project, chunk).values_list("pk", "text"))
    if not texts:
        return segmenter
    segmenter = segmenter or _learnt_from(gold(), project)
    cuts = segmenter.segment(list(texts.values()))
    spans = {
        pk: [Span(start, end, probability < DOUBT_BELOW) for start, end, probability in words]
        for pk, words in zip(texts, cuts, strict=True)
        if words
    }
    for chunk in chunks(spans, 100):
        with transaction.atomic():
            project.lock()
            resegment(project, {s: spans[s.pk] for s in _untouched(project, chunk)})
    return segmenter


def _learnt_from(gold: Sequence[records.Sentence], project: Project) -> "Segmenter":
    # It loads ICU, which a project in a script with spaces never needs.
    segmenter: Segmenter = import_module("taggers.segmenter.segmenter").Segmenter(
        project.language.abbreviations
    )
    read_through = [sentence.forms for sentence in gold if all(sentence.tags or ())]
    return segmenter.fit(read_through[-MOST_SENTENCES:])


def _untouched(project: Project, sentences: Collection[int]) -> QuerySet[Sentence]:
    tokens = Token.objects.filter(sentence=OuterRef("pk"))
    return pool(project).filter(
        ~Exists(tokens.exclude(origin=Origin.MACHINE)),
        ~begun(),
        pk__in=sentences,
        edited=False,
    )
