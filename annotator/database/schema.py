"""Bringing the database up to date before any command uses it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import OperationalError, connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.database.copies import KEPT_BEFORE_UPGRADES, copy_before_upgrade, keep_newest
from annotator.database.statistics import fix_statistics
from annotator.errors import Refusal
from taggers.progress import Progress, no_progress

_ADVISORY_LOCK = int.from_bytes(b"tagloop")

logger = logging.getLogger(__name__)


def migrate(progress: Progress = no_progress) -> None:
    def report(action: str, migration: Migration | None = None, fake: bool | None = False) -> None:
        if action == "apply_success" and migration:
            progress((plan.index((migration, False)) + 1) / len(plan))

    with _alone():
        executor = MigrationExecutor(connection, report)
        loader = executor.loader
        if any(
            app in loader.migrated_apps and (app, name) not in loader.disk_migrations
            for app, name in loader.applied_migrations
        ):
            raise Refusal("This data was saved by a newer Tagloop. Upgrade Tagloop to open it.")
        plan = executor.migration_plan(loader.graph.leaf_nodes())
        if not plan:
            return
        if connection.vendor == "sqlite" and loader.applied_migrations:
            logger.warning("Upgrading the data. A copy is in %s.", copy_before_upgrade())
        executor.migrate(loader.graph.leaf_nodes(), plan)
        fix_statistics()
        # Only now, or an upgrade that keeps failing would push out the copy from before it.
        keep_newest("before-upgrade-*.sqlite3", KEPT_BEFORE_UPGRADES)


@contextmanager
def _alone() -> Iterator[None]:
    """Several processes may start at once, and with PostgreSQL on several machines."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise Refusal(f"Cannot reach the database that DATABASE_URL names: {error}") from error
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
