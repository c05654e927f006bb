"""Rows of text cells, to and from CSV, TSV and .xlsx."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import chain, islice

from annotator.formats import limits
from annotator.formats.archives import zipped
from annotator.formats.errors import FormatError, gettext_noop
from annotator.formats.source import Source
from annotator.formats.xlsx_reading import Row, Workbook

XLSX_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLSX_ROWS = 1_048_576
# XML cannot hold these, and a spreadsheet reads the last as an escape.
NOT_IN_XLSX = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_|x005F_")

_DELIMITERS = "\t,;"
_SAMPLE_ROWS = 200
_SHEET = "xl/worksheets/sheet1.xml"
_CELL_CHARACTERS = 32_767
_CLOSING = r'" *(?:\t|$)'
# A quoted cell may have line breaks, or else tabs after its first character.
_UNCLOSED_QUOTE = re.compile(
    rf'(?m)(?:^|\t)"(?![^"\t\n][^"\n]*+{_CLOSING})(?:[^"\t]|"")*+(?!{_CLOSING})'
)
_DECLARED_DELIMITER = re.compile("sep=(.)\n")
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"'*(?:[=+\-@\t\r].*|(?![1-9][0-9]{0,10}\Z)[$(.]?\d[\d.,/:%eE+) -]*|(?i:true|false))", re.DOTALL
)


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
    if source.is_zip:
        return Workbook(source.data, source.name).sheets()
    return iter([("", _text_rows(source))])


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
    """openpyxl makes all but the rows, for which it takes ten times as long."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    as_text = WriteOnlyCell(sheet)
    as_text.number_format = "@"
    style = as_text.style_id
    empty = io.BytesIO()
    book.save(empty)
    with zipfile.ZipFile(empty) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    before, after = re.split(rb"<sheetData ?/>|<sheetData></sheetData>", parts.pop(_SHEET))
    content = chain([before, b"<sheetData>"], _row_elements(rows, style), [b"</sheetData>", after])
    yield from zipped([*((name, [part]) for name, part in parts.items()), (_SHEET, content)])


def _row_elements(rows: Iterable[Sequence[str]], text_style: int) -> Iterator[bytes]:
    from openpyxl.utils import get_column_letter

    @lru_cache(50_000)
    def content(value: str) -> str:
        # The style keeps it text when someone edits the cell.
        style = f' s="{text_style}"' if value[0] == "#" or _NOT_TEXT.fullmatch(value) else ""
        text = escape(value[:_CELL_CHARACTERS], quote=False)
        return f'{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'

    def element(number: int, row: Sequence[str]) -> str:
        cells = [
            f'<c r="{get_column_letter(column)}{number}"{content(value)}'
            for column, value in enumerate(row, 1)
            if value
        ]
        return f'<row r="{number}">{"".join(cells)}</row>'

    numbered = enumerate(rows, 1)
    while batch := [element(*row) for row in islice(numbered, 1_000)]:
        yield "".join(batch).encode()
