"""Pieces of the queries that search, sorting and the lexicon make."""

from collections.abc import Iterable
from typing import Any, Literal

from django.db.models import BigIntegerField, QuerySet, TextField
from django.db.models.expressions import RawSQL

from annotator.corpus.models import Token, WordType

BEFORE, AFTER = -1, 1
FEW = 2_000


def listed(ids: Iterable[int | None]) -> RawSQL:
    """Django takes longer to prepare so many parameters than the database takes to answer."""
    return RawSQL(", ".join(f"{pk:d}" for pk in ids if pk) or "0", ())


def few(ids: QuerySet[Any, int]) -> RawSQL | None:
    """None if there are many."""
    some = list(ids[:FEW])
    return listed(some) if len(some) < FEW else None


def beside(side: int, column: Literal["id", "gold_id", "key"], skipped: int = 0) -> RawSQL:
    """For a query of tokens: a column of the word before or after, in the same sentence.

    It is SQL because Django takes a millisecond to prepare each such subquery.
    """
    token, types = Token._meta.db_table, WordType._meta.db_table
    key = f"(SELECT key FROM {types} WHERE id = other.word_type_id)"
    comparison, order = ("<", "DESC") if side == BEFORE else (">", "ASC")
    sql = f"""
        SELECT {key if column == "key" else column} FROM {token} AS other
        WHERE sentence_id = {token}.sentence_id AND position {comparison} {token}.position
        AND retired_by_id IS NULL ORDER BY position {order} LIMIT 1 OFFSET {skipped:d}
    """
    return RawSQL(sql, (), TextField() if column == "key" else BigIntegerField())
