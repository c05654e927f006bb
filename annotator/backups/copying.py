"""Copying one project out of a backup under new ids, hidden, in short transactions."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import FileField, ForeignKey, JSONField
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from annotator.accounts.models import User
from annotator.backups.archive import Backup, Batch, insert_batch
from annotator.backups.embedded_ids import ACTION_DETAILS, FILE_COLUMNS, JSON_COLUMNS, LOG_MARKS
from annotator.backups.renumbering import Renumbering
from annotator.backups.shapes import renumber
from annotator.backups.tables import (
    SITE_BOUND,
    Column,
    Table,
    columns,
    label,
    project_tables,
    target,
)
from annotator.corpus.models import Action
from annotator.database.bulk import chunks
from annotator.errors import Refusal
from annotator.projects.models import Project
from annotator.tagsets.models import Tag
from taggers.modelfile import load_model, load_segmenter, save_model
from taggers.progress import Progress

# Each costs 16 bytes of memory, and a word takes two or three.
MOST_ROWS = 30_000_000


class Copy:
    """Fills `project`, which is saved and empty, from the backup's project with the id `source`."""

    def __init__(self, backup: Backup, source: int, project: Project, people: Renumbering) -> None:
        self.backup, self.source, self.project = backup, source, project
        self.ids: dict[Table, Renumbering] = defaultdict(Renumbering, {User: people})
        self.ids[Project].add([source], [project.pk])
        self.files: dict[tuple[str, bool], str] = {}

    def run(self, progress: Progress) -> None:
        tables = [table for table in project_tables() if table not in (Project, *SITE_BOUND)]
        start, size = self.backup.bytes_read, self.backup.size_of((self.source, t) for t in tables)

        def batches(table: Table) -> Iterator[Batch]:
            for batch in self.backup.batches(self.source, table):
                yield batch
                progress((self.backup.bytes_read - start) / (2 * size))

        # All ids come first, since a row's JSON may name rows of any table.
        rows = 0
        for table in tables:
            key = table._meta.pk
            for batch in batches(table):
                rows += len(batch[key.attname])
                if rows > MOST_ROWS:
                    raise Refusal(_("This project is too large to add to a site that is in use."))
                if not key.is_relation:
                    self.ids[table].add_fresh(batch[key.attname], table)
        for table in tables:
            own_links: list[tuple[int, str, int]] = []
            for batch in batches(table):
                new = self._renumbered(table, batch)
                own_links += _take_forward_links(table, new)
                with transaction.atomic():
                    insert_batch(table, new)
            for chunk in chunks(own_links):
                with transaction.atomic():
                    for pk, name, value in chunk:
                        table._base_manager.filter(pk=pk).update(**{name: value})

    def _renumbered(self, table: Table, batch: Batch) -> Batch:
        new = dict(batch)
        for name, values in batch.items():
            if (table, name) == (Action, "details"):
                new[name] = [
                    renumber(details, ACTION_DETAILS.get(kind, {}), self._find)
                    for kind, details in zip(batch["kind"], values, strict=True)
                ]
            elif change := self._change(table, columns(table)[name]):
                new[name] = [None if value is None else change(value) for value in values]
        return new

    def _change(self, table: Table, column: Column) -> Callable[[Any], Any] | None:
        name = f"{label(table)}.{column.name}"
        if isinstance(column, ForeignKey):
            # A row that the backup lacks becomes 0, which the database then refuses.
            other = target(column)
            return (lambda _old: None) if other in SITE_BOUND else self.ids[other].find
        if column.primary_key:
            return self.ids[table].find
        if isinstance(column, JSONField):
            return lambda value: renumber(value, JSON_COLUMNS[name], self._find)
        if isinstance(column, FileField):
            return lambda stored: self._file(stored, is_model=FILE_COLUMNS[name])
        return self.ids[Action].last_up_to if name in LOG_MARKS else None

    def _find(self, table: Table, old: int) -> int:
        return self.ids[table].find(old)

    def _file(self, stored: str, *, is_model: bool) -> str:
        """The backup's name for a file is never kept: it may be another project's."""
        if (stored, is_model) not in self.files:
            source = self.backup.open_file(stored)
            if not source:
                return ""
            with source:
                content = self._relabelled(source.read()) if is_model else source
                name = get_valid_filename(PurePosixPath(stored).name)[-60:]
                self.files[stored, is_model] = default_storage.save(
                    f"projects/{self.project.pk}/{uuid4().hex}/{name}", File(content)
                )
        return self.files[stored, is_model]

    def _relabelled(self, model: bytes) -> io.BytesIO:
        tagger = load_model(io.BytesIO(model))
        tags = {str(old): str(new) for old, new in self.ids[Tag].pairs()}
        if not tags.keys() >= set(tagger.tags_):
            raise ValueError("a model has tags that its project lacks")
        file = io.BytesIO()
        save_model(tagger.relabel(tags), file, load_segmenter(io.BytesIO(model)))
        return file


def _take_forward_links(table: Table, batch: Batch) -> list[tuple[int, str, int]]:
    """A link to a later row of the same table must wait until that row is there."""
    taken = []
    for name, values in batch.items():
        if columns(table)[name].related_model is table:
            for index, (pk, value) in enumerate(zip(batch["id"], values, strict=True)):
                if value and value > pk:
                    taken.append((pk, name, value))
                    values[index] = None
    return taken
