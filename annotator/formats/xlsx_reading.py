"""The cells of a workbook, as text.

openpyxl keeps something of every row and is far slower, and calamine holds a whole sheet.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from annotator.formats import archives, limits
from annotator.formats.content import Content
from annotator.formats.office_xml import events

# The number of a row, and its cells.
Row = tuple[int, list[str]]

# The number formats that show a number as it was typed, by their built-in ids.
_PLAIN_FORMATS = {0: "General", 1: "0", 49: "@"}
# NUL and halves of characters stay escaped, as no database would store them.
_ESCAPE = re.compile(r"_x(?!0000|[Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")


def cell_at(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and 0 <= column < len(cells) else ""


class Altered(str):
    """A cell that a spreadsheet made into a date, a fraction or an error. Its text is lost."""


class Workbook:
    def __init__(self, data: Content, name: str) -> None:
        self._data, self._name = data, name
        # By kind, and then by the id with which the workbook names it.
        self._parts: defaultdict[str, dict[str, str]] = defaultdict(dict)
        with archives.blamed_for_faults(name):
            for link in self._all("xl/_rels/workbook.xml.rels", "Relationship"):
                path = posixpath.normpath(posixpath.join("/xl", link["Target"])).lstrip("/")
                self._parts[link["Type"].rpartition("/")[2]][link["Id"]] = path
            self._strings = [
                text
                for part in self._parts["sharedStrings"].values()
                for element, _, text in self._texts(part)
                if element == "si"
            ]
            styles = self._parts["styles"].values()
            self._formats = [format for part in styles for format in self._number_formats(part)]
            # Workbooks from older Macs count their dates from 1904.
            settings = next(self._all(archives.WORKBOOK, "workbookPr"), {})
            self._days_late = 1462 if settings.get("date1904") in ("1", "true") else 0

    def sheets(self) -> Iterator[tuple[str, Iterator[Row]]]:
        """The title and rows of each sheet that is not hidden."""
        for sheet in self._all(archives.WORKBOOK, "sheet"):
            link = next((value for key, value in sheet.items() if key.endswith(":id")), "")
            part = self._parts["worksheet"].get(link)
            if part and sheet.get("state", "visible") == "visible":
                yield sheet.get("name", ""), self._rows(part)

    def _rows(self, part: str) -> Iterator[Row]:
        """A file leaves out empty cells and rows. One empty row stands for any number of them."""
        number = column = 0
        cells: list[str] = []
        with archives.blamed_for_faults(self._name):
            for element, attributes, text in self._texts(part):
                if element == "c":
                    place = attributes.get("r", "").rstrip("0123456789")
                    column = _column(place) if place else column + 1
                    if column <= limits.TABLE_COLUMNS:
                        cells += [""] * (column - len(cells))
                        cells[column - 1] = text and self._cell(attributes, text)
                elif element == "row":
                    last, number = number, int(attributes.get("r", number + 1))
                    if number > last + 1:
                        yield last + 1, []
                    yield number, cells
                    cells, column = [], 0

    def _cell(self, attributes: dict[str, str], text: str) -> str:
        match attributes.get("t", "n"):
            case "s":
                return self._strings[int(text)]
            case "inlineStr" | "str":
                return text
            case "b":
                return Altered("TRUE" if text == "1" else "FALSE")
            case "n":
                format = self._formats[int(attributes.get("s", 0))] if self._formats else "General"
                return _number(float(text), format, self._days_late)
        return Altered(text)

    def _texts(self, part: str) -> Iterator[tuple[str, dict[str, str], str]]:
        """Each cell, shared string and row as it ends, with its attributes and its text."""
        opened: dict[str, dict[str, str]] = {}
        text, phonetic = "", False
        for element, value in events(self._data, self._name, part):
            if element == "rPh":
                phonetic = not phonetic
            elif not isinstance(value, str):
                opened[element] = value
            elif element in ("t", "v") and not phonetic:
                text += value
            elif element in ("c", "si", "row"):
                if "_x" in text:
                    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
                yield element, opened[element], text.strip(" \t\n")
                text = ""

    def _number_formats(self, part: str) -> Iterator[str | int]:
        """Of each style of cell: its code, or the id of a built-in one."""
        codes = _PLAIN_FORMATS.copy()
        of_cells = False
        for element, value in events(self._data, self._name, part):
            if element == "cellXfs":
                of_cells = not of_cells
            elif element == "numFmt" and not isinstance(value, str):
                codes[int(value["numFmtId"])] = value["formatCode"]
            elif element == "xf" and of_cells and not isinstance(value, str):
                yield codes.get(key := int(value.get("numFmtId", 0)), key)

    def _all(self, part: str, wanted: str) -> Iterator[dict[str, str]]:
        for element, value in events(self._data, self._name, part):
            if element == wanted and not isinstance(value, str):
                yield value


@lru_cache(limits.TABLE_COLUMNS)
def _column(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((int(letter, 36) - 9) * 26**at for at, letter in enumerate(letters[:-5:-1]))


def _number(value: float, format: str | int, days_late: int) -> str:
    text = str(int(value) if value.is_integer() else value)
    if format in _PLAIN_FORMATS.values():
        return text
    from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
    from openpyxl.utils.datetime import from_excel

    code = BUILTIN_FORMATS.get(format, "") if isinstance(format, int) else format
    return Altered(from_excel(value + days_late * (value >= 1)) if is_date_format(code) else text)
