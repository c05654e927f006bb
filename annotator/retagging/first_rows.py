"""The first few rows for each of many tags or words, each read off an index."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

_EACH = object()


def first_rows(
    rows: QuerySet[Any, Any], field: str, ids: Iterable[int], most: int
) -> dict[int, list[tuple[Any, ...]]]:
    """For each id, `rows.filter(field=id)[:most]` of a `values_list` of numbers and texts.

    The query is built once, since Django takes ten times longer over it than SQLite does. A window
    function would need only one query, but would read all the rows of each id.
    """
    query = rows.filter(**{field: RawSQL("%s", [_EACH])})[:most].query
    sql, parameters = query.sql_with_params()
    found = {}
    with connection.cursor() as cursor:
        for pk in ids:
            cursor.execute(sql, [pk if value is _EACH else value for value in parameters])
            found[pk] = cursor.fetchall()
    return found
