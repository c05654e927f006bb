"""Zip files: a bundle of corpus files, or the inside of a .docx or .xlsx."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple
from xml.parsers.expat import ExpatError

from annotator.formats import limits
from annotator.formats.content import BLOCK_BYTES, Content, as_file, blocks, size_of
from annotator.formats.errors import FormatError, gettext_noop

# Word on the web numbers it.
WORD_BODY = re.compile(r"word/document\d*\.xml")
WORKBOOK = "xl/workbook.xml"
_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)")
# What zipfile raises for a damaged or encrypted archive, and what reading a faulty part of it does.
_DAMAGE = (
    ArithmeticError,
    EOFError,
    ExpatError,
    LookupError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)
_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}

# A file's name, and its bytes in chunks.
NamedFile = tuple[str, Iterable[bytes]]


class Member(NamedTuple):
    name: str
    data: IO[bytes]
    # Where it starts and ends among the members, from 0 to 1.
    start: float = 0
    end: float = 1


def is_zip(data: Content) -> bool:
    return as_file(data).read(4) in (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def opened(data: Content, name: str) -> Iterator[zipfile.ZipFile]:
    """The archive, once it is known to be within the limits."""
    with blamed_for_faults(name), zipfile.ZipFile(as_file(data)) as archive:
        entries = archive.infolist()
        size = sum(entry.file_size for entry in entries)
        if size > limits.UNPACKED_BYTES or len(entries) > limits.ZIP_MEMBERS:
            raise FormatError(
                gettext_noop("It unpacks to more than %(size)s MB or %(count)s files."),
                gettext_noop("Divide it into smaller files."),
                name,
                size=f"{limits.UNPACKED_BYTES // limits.MEGABYTE:,}",
                count=f"{limits.ZIP_MEMBERS:,}",
            )
        check_methods(archive)
        yield archive


def check_methods(archive: zipfile.ZipFile) -> None:
    """zipfile cannot bound what one read unpacks by any other method."""
    if {entry.compress_type for entry in archive.infolist()} - _METHODS:
        raise ValueError("an unknown kind of compression")


@contextmanager
def blamed_for_faults(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise FormatError(
            gettext_noop("The file is damaged, has a password, or is packed in an unusual way."),
            gettext_noop("Save it again, without a password."),
            name,
        ) from error


def unpacked_size(data: Content, name: str) -> int:
    """Of a zip. Any other file has its own size."""
    if not is_zip(data):
        return size_of(data)
    with opened(data, name) as archive:
        return sum(entry.file_size for entry in archive.infolist())


def zipped(files: Iterable[NamedFile]) -> Iterator[bytes]:
    """Each file is read to its end before the next is asked for."""
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files:
                # A member opened by name has a fixed date, so the same files give the same bytes.
                with archive.open(name, "w") as member:
                    member.writelines(content)
        yield from blocks(file)


def names_in(data: Content, name: str) -> set[str]:
    with opened(data, name) as archive:
        return set(archive.namelist())


def format_of_zip(data: Content, name: str) -> str:
    names = names_in(data, name)
    if any(map(WORD_BODY.fullmatch, names)):
        return "docx"
    if WORKBOOK in names:
        return "xlsx"
    # Read as a bundle of files, these would give their markup as text.
    if {"mimetype", "content.xml"} <= names or "[Content_Types].xml" in names:
        raise FormatError(
            gettext_noop("Tagloop cannot read this kind of office file."),
            gettext_noop("Save it as UTF-8 text, .docx or .xlsx."),
            name,
        )
    return "zip"


def members(data: Content, name: str) -> Iterator[Member]:
    """The files of a zip, in the order of their names. Any other file is its own only member.

    Each can be read until the next is asked for.
    """
    limits.check_file_size(size_of(data), name)
    if not is_zip(data) or format_of_zip(data, name) != "zip":
        yield Member(name, as_file(data))
        return
    with opened(data, name) as archive:
        entries = [
            entry
            for entry in archive.infolist()
            if entry.filename and not entry.is_dir() and not _LITTER.search(entry.filename)
        ]
        if not entries:
            raise FormatError(
                gettext_noop("The zip has no files."),
                gettext_noop("Check that it is the right file."),
                name,
            )
        done, total = 0, sum(entry.file_size for entry in entries) or 1
        for entry in sorted(entries, key=_natural_order):
            path = f"{name}/{_name_of(entry)}"
            limits.check_file_size(entry.file_size, path)
            # Readers go back to the start, which in a zip means unpacking it again.
            with archive.open(entry) as packed, tempfile.SpooledTemporaryFile(BLOCK_BYTES) as file:
                shutil.copyfileobj(packed, file)
                if is_zip(file) and format_of_zip(file, path) == "zip":
                    raise FormatError(
                        gettext_noop("This is a zip inside a zip."),
                        gettext_noop("Unpack the outer one first."),
                        path,
                    )
                yield Member(path, file, done / total, (done + entry.file_size) / total)
            done += entry.file_size


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and zipfile then takes them for cp437."""
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _natural_order(entry: zipfile.ZipInfo) -> str:
    """Puts `2.txt` before `10.txt`."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), entry.filename.casefold())
