"""Reading a backup, which anyone may have made. Nothing in it is ever unpacked by its own name."""

import json
import logging
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cache, partial
from typing import IO, Any, Literal
from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist, SuspiciousFileOperation, ValidationError
from django.db import DataError, IntegrityError, connection
from django.db.models import NOT_PROVIDED, ForeignKey
from django.utils.translation import gettext as _
from pydantic import AwareDatetime, BaseModel, FiniteFloat, JsonValue, TypeAdapter

from annotator.backups.tables import Column, Table, columns, label, own_tables
from annotator.database.bulk import insert_rows
from annotator.errors import Refusal
from annotator.formats.archives import check_methods
from annotator.formats.limits import MEGABYTE

VERSION = 1
MANIFEST = "manifest.json"
ROW_BYTES = 20 * MEGABYTE
# About 5,000 tokens, and a twentieth of a second of SQLite's write lock.
BATCH_BYTES = 300_000

# A table's values, by column.
Batch = dict[str, list[Any]]

_KINDS: Mapping[str, Any] = {
    "BooleanField": bool,
    "DateTimeField": AwareDatetime,
    "FloatField": FiniteFloat,
    "JSONField": JsonValue,
    "UUIDField": UUID,
    **dict.fromkeys(("CharField", "FileField", "SlugField", "TextField"), str),
}
_DAMAGE = (
    ArithmeticError,
    AttributeError,
    DataError,
    EOFError,
    IntegrityError,
    LookupError,
    ObjectDoesNotExist,
    RuntimeError,
    SuspiciousFileOperation,
    TypeError,
    ValidationError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


class Manifest(BaseModel):
    format: Literal["tagloop-backup"] = "tagloop-backup"
    version: int = VERSION
    made_at: datetime
    whole_site: bool = False
    projects: list[int] = []
    columns: dict[str, list[str]] = {}


def table_member(project: int | None, table: Table) -> str:
    return f"{'site' if project is None else f'projects/{project}'}/{label(table)}.jsonl"


def file_member(stored_name: str) -> str:
    return f"files/{stored_name}"


class Backup:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        check_methods(archive)
        self.sizes = {member.filename: member.file_size for member in archive.infolist()}
        # Of the tables, so far.
        self.bytes_read = 0
        with archive.open(MANIFEST) as member:
            self.manifest = Manifest.model_validate_json(member.read(MEGABYTE))
        known = {label(table): columns(table).keys() for table in own_tables()}
        if self.manifest.version > VERSION or any(
            table not in known or not known[table] >= set(names)
            for table, names in self.manifest.columns.items()
        ):
            raise Refusal(_("This backup is from a newer Tagloop. Upgrade Tagloop to restore it."))

    def batches(self, project: int | None, table: Table) -> Iterator[Batch]:
        """With the columns that the backup has. A table that is newer than the backup is empty."""
        names = self.manifest.columns.get(label(table))
        if not names:
            return
        rows = _reader(table, tuple(names))
        for lines in self._lines(table_member(project, table)):
            found = rows.validate_json(b"[%s]" % b",".join(lines), strict=True)
            yield dict(zip(names, map(list, zip(*found, strict=True)), strict=True))

    def size_of(self, tables: Iterable[tuple[int | None, Table]]) -> int:
        return sum(self.sizes.get(table_member(*table), 0) for table in tables)

    def open_file(self, stored_name: str) -> IO[bytes] | None:
        name = file_member(stored_name)
        return self._archive.open(name) if name in self.sizes else None

    def _lines(self, name: str) -> Iterator[list[bytes]]:
        with self._archive.open(name) as member:
            while block := member.read(BATCH_BYTES):
                block += member.readline(ROW_BYTES)
                if not block.endswith(b"\n"):
                    raise ValueError(f"a row of {name} is too long, or cut short")
                self.bytes_read += len(block)
                yield block.splitlines()


@contextmanager
def open_backup(file: IO[bytes]) -> Iterator[Backup]:
    """Damage shows only as the rows are read and stored, so this covers that work too."""
    is_backup = False
    try:
        with zipfile.ZipFile(file) as archive:
            backup = Backup(archive)
            is_backup = True
            yield backup
    except _DAMAGE as error:
        if not is_backup:
            raise Refusal(
                _(
                    "This file is not a Tagloop backup, or is only a part of one. Choose the zip"
                    " that “Back up” made. To bring in text or gold, use Import in a project."
                )
            ) from error
        logging.getLogger(__name__).warning("A damaged backup: %.160r", error)
        raise Refusal(
            _("This backup is damaged. Nothing was restored. Copy it again, or use another backup.")
        ) from error


def insert_batch(table: Table, batch: Batch) -> None:
    """A column that is newer than the backup takes its default."""
    count = len(next(iter(batch.values())))
    ready = {}
    for name, column in columns(table).items():
        if name in batch:
            values = batch[name]
        elif column.db_default is not NOT_PROVIDED:
            continue
        else:
            values = [column.get_default() for _row in range(count)]
        if prepare := _preparer(column):
            values = [None if value is None and column.null else prepare(value) for value in values]
        ready[str(column.column)] = values
    insert_rows(table, " ".join(ready), zip(*ready.values(), strict=True))


def kind_of(column: Column) -> Any:
    name = (column.target_field if isinstance(column, ForeignKey) else column).get_internal_type()
    kind = int if name.endswith(("IntegerField", "AutoField")) else _KINDS[name]
    return kind | None if column.null else kind


@cache
def _reader(table: Table, names: tuple[str, ...]) -> TypeAdapter[list[tuple[Any, ...]]]:
    kinds = tuple(kind_of(columns(table)[name]) for name in names)
    return TypeAdapter(list[tuple[kinds]])  # type: ignore[valid-type]


def _preparer(column: Column) -> Callable[[Any], Any] | None:
    kind = column.get_internal_type()
    if kind == "JSONField":
        return partial(json.dumps, separators=(",", ":"), allow_nan=False)
    if kind in ("DateTimeField", "UUIDField"):
        return partial(column.get_db_prep_save, connection=connection)
    return None
