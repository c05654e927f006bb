"""What all tests share."""

import os
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from django.db import connection
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def missing(reason):
    """Skip for want of a program or a corpus. CI provides them all, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora, which the project does not ship."""
    folder = os.environ.get("TAGLOOP_CORPORA")
    if not folder or not Path(folder).is_dir():
        missing("TAGLOOP_CORPORA does not name a folder of corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH by any of its names."""

    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or missing(
            f"{names[0]} is not on PATH"
        )

    return find


@pytest.fixture
def team(db):
    yield import_module("tests.team").Team()
    import_module("tests.backups.contents").check_action_details()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Queries are planned as they are on a real site."""
    with django_db_blocker.unblock():
        import_module("annotator.database.statistics").fix_statistics()
        if connection.vendor == "postgresql":
            # Tests roll back, so autovacuum would tell the planner that every table is empty.
            with connection.cursor() as cursor:
                for table in connection.introspection.table_names():
                    cursor.execute(f'ALTER TABLE "{table}" SET (autovacuum_enabled = false)')
