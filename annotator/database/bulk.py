"""Writing many rows, from tuples: making model instances costs more than storing them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model

T = TypeVar("T")
# The most that every SQLite takes in one statement.
_MOST_VALUES = 999


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Pieces small enough for an `IN (...)` on any database."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Ids for rows that the current transaction is about to insert, in ascending order."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass))"
                " FROM generate_series(1, %s)",
                [table, count],
            )
            return [row[0] for row in cursor.fetchall()]
        # SQLite has one writer at a time, and moves its counter past any id that it is given.
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        first: int = cursor.fetchone()[0] + 1
        return range(first, first + count)


@transaction.atomic
def set_aside_ids(model: type[Model], count: int) -> Sequence[int]:
    """Like `reserve_ids`, for rows that later transactions will insert."""
    ids = reserve_ids(model, count)
    if ids and connection.vendor == "sqlite":
        table = model._meta.db_table
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, ids[-1]])
    return ids


def insert_rows(model: type[Model], columns: str, rows: Iterable[Sequence[Any]]) -> None:
    """Columns are named with spaces between them. Those left out take their `db_default`."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with (
                connection.wrap_database_errors,
                cursor.copy(f"COPY {_target(model, columns)} FROM STDIN") as copy,
            ):
                for row in rows:
                    copy.write_row(row)
        else:
            # Each statement opens every index and moves the table's counter, so rows share one.
            for size, group in groupby(chunks(rows, _MOST_VALUES // len(columns.split())), len):
                values = ([*chain.from_iterable(chunk)] for chunk in group)
                cursor.executemany(_insert(model, columns, size), values)  # type: ignore[arg-type]


def upsert_counts(model: type[Model], key: str, rows: Sequence[Sequence[int]]) -> None:
    """Each row is the values of a unique key, then an amount to add to that row's `count`."""
    with connection.cursor() as cursor:
        for chunk in chunks(rows, 300):
            cursor.execute(
                f"{_insert(model, f'{key} count', len(chunk))} ON CONFLICT ({_listed(key)})"
                f" DO UPDATE SET count = {model._meta.db_table}.count + excluded.count",
                [value for row in chunk for value in row],
            )


def insert_into(model: type[Model], columns: str) -> str:
    """The start of a statement, for a transaction that is given up if the statement fails."""
    # Otherwise SQLite copies each page that it changes, so that it could undo this statement alone.
    verb = "INSERT OR FAIL" if connection.vendor == "sqlite" else "INSERT"
    return f"{verb} INTO {_target(model, columns)}"


def delete_rows(model: type[Model], ids: Sequence[int]) -> None:
    """With no look at what points to them: the caller has deleted that already."""
    marks = ", ".join("%s" for _ in ids)
    key = _listed(str(model._meta.pk.column))
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {key} IN ({marks})", ids)


def set_column(model: type[Model], column: str, values: Mapping[int, Any]) -> None:
    """Give rows that exist a value each, by id."""
    _update(model, column, "{value}", values)


def add_to_counts(model: type[Model], amounts: Mapping[int, int], column: str = "count") -> None:
    """Add to a count in rows that exist, by id."""
    _update(model, column, f"{_listed(column)} + {{value}}", amounts)


def _update(model: type[Model], column: str, formula: str, values: Mapping[int, Any]) -> None:
    if not values:
        return
    start = f"UPDATE {model._meta.db_table} SET {_listed(column)} ="
    key = _listed(str(model._meta.pk.column))
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # There a statement costs more than a row does.
            kind = model._meta.get_field(column).cast_db_type(connection)  # type: ignore[union-attr]
            cursor.execute(
                f"{start} {formula.format(value='given.value')}"
                f" FROM unnest(%s::bigint[], %s::{kind}[]) given (pk, value)"
                f" WHERE {key} = given.pk",
                [[*values], [*values.values()]],
            )
        else:
            cursor.executemany(
                f"{start} {formula.format(value='%s')} WHERE {key} = %s",
                [(value, pk) for pk, value in values.items()],
            )


def _listed(columns: str) -> str:
    return ", ".join(map(connection.ops.quote_name, columns.split()))


def _target(model: type[Model], columns: str) -> str:
    return f"{model._meta.db_table} ({_listed(columns)})"


def _insert(model: type[Model], columns: str, rows: int = 1) -> str:
    marks = f"({', '.join('%s' for _ in columns.split())})"
    return f"{insert_into(model, columns)} VALUES {', '.join([marks] * rows)}"
