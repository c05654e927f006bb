"""Writing a backup: a zip that docs/backups.md describes."""

import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from django.core.files.storage import default_storage
from django.db.models import FileField, QuerySet
from django.utils import timezone
from pydantic_core import to_json

from annotator.accounts.models import User
from annotator.backups.archive import MANIFEST, Manifest, file_member, table_member
from annotator.backups.tables import (
    SITE_BOUND,
    SITE_TABLES,
    Table,
    columns,
    label,
    links,
    project_tables,
    rows_of,
    target,
)
from annotator.database.bulk import chunks
from annotator.database.moment import one_moment
from annotator.jobs.models import Job
from annotator.projects.models import Project
from annotator.transfer.models import Draft
from taggers.progress import Progress, no_progress


def back_up_site(file: IO[bytes], progress: Progress = no_progress) -> None:
    with _backup(file, progress) as writer:
        for table in SITE_TABLES:
            writer.add(None, table, table._base_manager.all())
        for project in Project.objects.order_by("pk").values_list("pk", flat=True):
            writer.add_project(project, [t for t in project_tables() if t is not Draft])
        for job in Job.objects.exclude(state=Job.State.DONE):
            writer.files.update(stored for stored, _name in job.arguments.get("uploads", ()))
        writer.manifest.whole_site = True


def back_up_project(project: Project, file: IO[bytes], progress: Progress = no_progress) -> None:
    """Of people it holds only the names of those who appear in the project."""
    tables = [table for table in project_tables() if table not in SITE_BOUND]
    with _backup(file, progress) as writer:
        writer.add_project(project.pk, tables)
        people = {
            person
            for table in tables
            for link in links(table)
            if target(link) is User
            for person in rows_of(table, project.pk).values_list(link.name, flat=True).distinct()
        }
        writer.add(None, User, User.objects.filter(pk__in=people), ["id", "username"])


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.manifest = Manifest(made_at=timezone.now())
        self.files: set[str] = set()
        self.tables: list[tuple[int | None, Table, QuerySet[Any]]] = []

    def add_project(self, project: int, tables: Iterable[Table]) -> None:
        self.manifest.projects.append(project)
        for table in tables:
            self.add(project, table, rows_of(table, project))

    def add(
        self, project: int | None, table: Table, rows: QuerySet[Any], only: Sequence[str] = ()
    ) -> None:
        self.manifest.columns[label(table)] = list(only or columns(table))
        self.tables.append((project, table, rows))

    def write_tables(self, progress: Progress) -> None:
        done, total = 0, sum(rows.count() for _project, _table, rows in self.tables)
        for project, table, rows in self.tables:
            names, fields = self.manifest.columns[label(table)], columns(table)
            stored = [n for n, name in enumerate(names) if isinstance(fields[name], FileField)]
            with self.archive.open(table_member(project, table), "w", force_zip64=True) as member:
                for chunk in chunks(rows.order_by("pk").values_list(*names).iterator()):
                    member.write(b"\n".join(map(to_json, chunk)) + b"\n")
                    self.files.update(row[n] for n in stored for row in chunk if row[n])
                    done += len(chunk)
                    progress(done / total)

    def write_files(self) -> None:
        for name in sorted(self.files):
            # An import that has ended since the snapshot has deleted its upload.
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as source,
                self.archive.open(file_member(name), "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(source, member)


@contextmanager
def _backup(file: IO[bytes], progress: Progress) -> Iterator[_Writer]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        writer = _Writer(archive)
        with one_moment():
            yield writer
            writer.write_tables(progress)
        writer.write_files()
        # Last, so that a backup which was cut short never passes for a whole one.
        archive.writestr(MANIFEST, writer.manifest.model_dump_json(indent=1))
