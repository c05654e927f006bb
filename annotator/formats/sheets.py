"""Rows of text cells, to and from CSV, TSV and .xlsx."""

import csv
import io
import re
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from annotator.formats import archives, limits
from annotator.formats.content import as_file, blocks
from annotator.formats.errors import FormatError, gettext_noop
from annotator.formats.source import Source

# The number of a row, and its cells.
Row = tuple[int, list[str]]

XLSX_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLSX_ROWS = 1_048_576
# XML cannot hold these, and a spreadsheet reads the last as an escape.
NOT_IN_XLSX = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_|x005F_")

_DELIMITERS = "\t,;"
_SAMPLE_ROWS = 200
_UNCLOSED_QUOTE = re.compile(r'(?m)(?:^|\t)"(?:[^"\t]|"")*+(?!" *(?:\t|$))')
_DECLARED_DELIMITER = re.compile("sep=(.)\n")
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"'*(?:[=+\-@\t\r].*|(?![1-9][0-9]{0,10}\Z)[$(.]?\d[\d.,/:%eE+) -]*|(?i:true|false))", re.DOTALL
)


class Altered(str):
    """A cell that a spreadsheet made into a date, a fraction or an error. Its text is lost."""


def guard(cell: str) -> str:
    """With an apostrophe first, a spreadsheet leaves a cell of a CSV file as it is."""
    return "'" + cell if _NOT_TEXT.fullmatch(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _NOT_TEXT.fullmatch(cell) else cell


def delimiter_of(source: Source) -> str:
    """The one that gives most lines the same number of cells, and more than one."""
    if declared := _DECLARED_DELIMITER.match(source.head):
        return declared[1] if declared[1] in _DELIMITERS + "|" else ","

    def regularity(delimiter: str) -> int:
        lines = (re.sub('"[^"]*"', "", line) for line in source.sample[:_SAMPLE_ROWS])
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return max(counts.values(), default=0)

    return max(_DELIMITERS, key=regularity)


def sheets(source: Source) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each sheet. A text file is one sheet, with no name."""
    if not source.is_zip:
        yield "", _text_rows(source)
        return
    from openpyxl import load_workbook

    with archives.opened(source.data, source.name), warnings.catch_warnings():
        # About styles and extensions that it does not keep.
        warnings.simplefilter("ignore")
        try:
            book = load_workbook(as_file(source.data), read_only=True, data_only=True)
        except Exception as error:
            # openpyxl lets through whatever its parsers raise.
            raise archives.damaged(source.name) from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _workbook_rows(sheet, source)


def _text_rows(source: Source) -> Iterator[Row]:
    delimiter = delimiter_of(source)
    # Programs that write tabs often quote nothing, and then `"` is a word like any other.
    unquoted = delimiter == "\t" and _has_unclosed_quote(source)
    lines = (line + "\n" for line in source.lines())
    # A quoted cell, whole, and any spaces after it, which the csv module would refuse.
    padded = rf'((?:^|(?<=[{delimiter}])) *"(?:[^"]|"")*+") *'
    reader = csv.reader(
        (re.sub(padded, r"\1", line) if '" ' in line else line for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
    )
    number = 1
    try:
        for cells in reader:
            if number > 1 or not _DECLARED_DELIMITER.match(source.head):
                yield number, [cell.strip(" \t") for cell in cells[: limits.TABLE_COLUMNS]]
            number = reader.line_num + 1
    except csv.Error as error:
        raise stray_quote(source, number) from error


def _has_unclosed_quote(source: Source) -> bool:
    open_cell = ""
    for chunk in source.chunks():
        text = f"{open_cell}{chunk}\n"
        match = _UNCLOSED_QUOTE.search(text)
        # One that reaches the end of this chunk may be closed in the next.
        open_cell = match[0] if match else ""
        if match and (match.end() < len(text) or len(open_cell) > csv.field_size_limit()):
            break
    return bool(open_cell)


def stray_quote(source: Source, line: int) -> FormatError:
    return source.error(
        gettext_noop("A cell does not end where it should: it may have a stray quotation mark."),
        gettext_noop("Save the file again from a spreadsheet, or as .xlsx."),
        line,
    )


def too_many_cells(source: Source, line: int) -> FormatError:
    return source.error(
        gettext_noop("This row has more cells than there are headings."),
        gettext_noop("Put a cell that has a comma or a semicolon in quotes."),
        line,
    )


def _workbook_rows(sheet: Any, source: Source) -> Iterator[Row]:
    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    try:
        for number, cells in enumerate(islice(sheet.iter_rows(), XLSX_ROWS), 1):
            yield number, [_cell_text(cell) for cell in cells[: limits.TABLE_COLUMNS]]
    except Exception as error:
        raise archives.damaged(source.name) from error


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "s":
        return str(value).strip(" \t\n")
    if cell.data_type == "n" and cell.number_format in ("General", "@", "0"):
        return str(int(value) if value == int(value) else value)
    return Altered(value)


def write_text(rows: Iterable[Sequence[str]], delimiter: str) -> Iterator[str]:
    # Excel takes a file without this mark to be in a legacy code page.
    yield "\N{ZERO WIDTH NO-BREAK SPACE}"
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter)
    rows = iter(rows)
    while batch := list(islice(rows, 1_000)):
        writer.writerows([map(guard, row) for row in batch])
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def write_workbook(rows: Iterable[Sequence[str]], title: str) -> Iterator[bytes]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"

    def as_text(value: str) -> object:
        if not value.startswith(("=", "#")) and not _NOT_TEXT.fullmatch(value):
            return value or None
        cell = WriteOnlyCell(sheet, value)
        cell.data_type, cell.number_format = "s", "@"
        return cell

    with tempfile.TemporaryFile() as file:
        try:
            for row in rows:
                sheet.append([as_text(value) for value in row])
        finally:
            # Also after a refusal, as only saving removes openpyxl's own temporary file.
            book.save(file)
        yield from blocks(file)
