"""Pieces of the queries that search, sorting and the lexicon make."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from annotator.corpus.models import Token

BEFORE, AFTER = -1, 1
FEW = 2_000


def listed(ids: Iterable[int | None]) -> RawSQL:
    """Django takes longer to prepare so many parameters than the database takes to answer."""
    return RawSQL(", ".join(f"{pk:d}" for pk in ids if pk) or "0", ())


def few(ids: QuerySet[Any, int]) -> RawSQL | None:
    """None if there are many."""
    some = list(ids[:FEW])
    return listed(some) if len(some) < FEW else None


@cache
def beside(side: int, field: str, skipped: int = 0) -> Subquery:
    """A field of the token before or after this one in its sentence. Queries copy it to use it."""
    words = Token.objects.filter(sentence=OuterRef("sentence"), retired_by=None)
    if side == BEFORE:
        words = words.filter(position__lt=OuterRef("position")).order_by("-position")
    else:
        words = words.filter(position__gt=OuterRef("position")).order_by("position")
    return Subquery(words.values(field)[skipped : skipped + 1])
