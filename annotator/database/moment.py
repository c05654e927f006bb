"""Reading with several queries while other people write."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connection, connections, transaction

from taggers.progress import Progress


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query sees the same moment, and no writer is held up. It is for reading alone.

    Inside a transaction it adds nothing, since that holds its project's lock.
    """
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    elif connection.vendor == "sqlite" and not _in_transaction():
        # `atomic` would take the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.commit()
    else:
        yield


@contextmanager
def reporting_aside(progress: Progress) -> Iterator[Progress]:
    """A job's progress is a write, so within `one_moment` it takes another connection."""
    if connection.in_atomic_block:
        yield progress
        return
    with ThreadPoolExecutor(1) as other:

        def report(share: float) -> None:
            other.submit(progress, share)

        try:
            yield report
        finally:
            other.submit(connections.close_all)


def _in_transaction() -> bool:
    return bool(connection.connection and connection.connection.in_transaction)
