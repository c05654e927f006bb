"""Reading rows in the order of an index, from any place in it, at a cost that has a limit."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

# The number of a stretch, then the values of its columns at the last row read.
Place = tuple[int, ...]


class Stretch(NamedTuple):
    # In the order of an index.
    rows: QuerySet[Any]
    # The columns of that order that are not null. They tell the rows apart.
    columns: tuple[str, ...]
    token: str = "id"


def read(stretches: Sequence[Stretch], after: Place, most: int) -> list[tuple[int, Place]]:
    """The next tokens, each with its place. Fewer than `most` means that there are no more."""
    found: list[tuple[int, Place]] = []
    first, *values = after or (0,)
    for number, (rows, columns, token) in enumerate(stretches):
        if number < first:
            continue
        for part in _beyond(rows, columns, values) if number == first and values else [rows]:
            fields = dict.fromkeys((*columns, token))
            some = part.values_list(*fields)[: most - len(found)]
            found += [(row[-1], (number, *row[: len(columns)])) for row in some]
            if len(found) == most:
                return found
    return found


def _beyond(
    rows: QuerySet[Any], columns: Sequence[str], values: list[int]
) -> Iterator[QuerySet[Any]]:
    """One range of the index for each column. With OR between them, no database would seek."""
    pairs = list(zip(columns, values, strict=False))
    for at, (column, value) in reversed(list(enumerate(pairs))):
        yield rows.filter(*pairs[:at], (f"{column}__gt", value))
