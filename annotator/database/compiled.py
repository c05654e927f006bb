"""Queries that run all the time. Django takes longer to write one than a database to answer it."""

from collections.abc import Callable, Collection, Hashable
from functools import lru_cache, wraps
from itertools import count, islice
from typing import Any, ParamSpec, cast

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.sql.compiler import SQLCompiler

P = ParamSpec("P")
# While a query is written, the numbers from here up stand for its ids.
_STAND_IN = 1 << 62
_SHAPES_KEPT = 200


def compiled(query: Callable[P, QuerySet[Any, Any]]) -> Callable[P, list[tuple[Any, ...]]]:
    """For a function that returns a `values_list`: gives its rows, and writes its SQL only once.

    Each positional argument is a model instance, of which only the id may be used, or a collection
    of ids, one of which every row must have. Each set of keyword arguments has SQL of its own.
    """

    @lru_cache(_SHAPES_KEPT)
    def written(*shapes: type[Model] | int, **fixed: Hashable) -> tuple[SQLCompiler, str, Any]:
        ids = count(_STAND_IN)
        stand_ins = [
            [*islice(ids, shape)] if isinstance(shape, int) else shape(pk=next(ids))
            for shape in shapes
        ]
        rows = query(*stand_ins, **fixed)  # type: ignore[arg-type]
        compiler = rows.query.get_compiler(connection=connection)
        return compiler, *compiler.as_sql()

    @wraps(query)
    def run(*given: P.args, **fixed: P.kwargs) -> list[tuple[Any, ...]]:
        shapes: list[type[Model] | int] = []
        ids: list[int] = []
        for argument in cast(tuple[Model | Collection[int], ...], given):
            if isinstance(argument, Model):
                shapes.append(type(argument))
                ids.append(argument.pk)
            else:
                shapes.append(len(argument))
                ids += argument
        if 0 in shapes:
            return []
        compiler, sql, values = written(*shapes, **fixed)  # type: ignore[arg-type]
        values = [ids[v - _STAND_IN] if type(v) is int and v >= _STAND_IN else v for v in values]
        with connection.cursor() as cursor:
            cursor.execute(sql, values)
            return list(map(tuple, compiler.results_iter([cursor.fetchall()])))

    return run
