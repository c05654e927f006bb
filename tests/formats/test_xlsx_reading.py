"""Workbooks as programs other than openpyxl write them."""

import pytest

from annotator.formats import limits
from annotator.formats.errors import FormatError
from annotator.formats.xlsx_reading import Altered, Workbook
from tests.formats.test_reading import zipped

STYLES = (
    '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="General"/></numFmts>'
    '<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>'
    '<cellXfs><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>'
)
STRINGS = (
    "<sst><si><r><t>ខ្ញុំ</t></r><r><t>ទៅ</t></r></si><si/>"
    "<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si><si><t>a_x005F_x0041__x0000_</t></si></sst>"
)


def rows_of(rows, before="", settings=""):
    parts = {"worksheet": "/xl/sheet.xml", "sharedStrings": "strings.xml", "styles": "styles.xml"}
    links = "".join(f'<Relationship Id="{k}" Type="a/{k}" Target="{v}"/>' for k, v in parts.items())
    sheets = '<sheet name="Old" state="hidden" r:id="worksheet"/><sheet name="A" r:id="worksheet"/>'
    data = zipped(
        {
            "xl/workbook.xml": f"<workbook>{settings}<sheets>{sheets}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/strings.xml": STRINGS,
            "xl/styles.xml": STYLES,
            "xl/sheet.xml": f"{before}<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
    )
    ((_title, found),) = Workbook(data, "book").sheets()
    return list(found)


def test_shared_strings_lose_their_formatting_escapes_and_phonetic_guides():
    cells = "".join(f'<x:c t="s"><x:v>{index}</x:v></x:c>' for index in range(4))
    assert rows_of(f"<x:row>{cells}</x:row>") == [(1, ["ខ្ញុំទៅ", "", "東京", "a_x0041__x0000_"])]


def test_cells_and_rows_keep_their_places():
    rows = (
        '<row r="2"><c r="B2"><f>1+1</f><v>2.0</v></c><c r="XFD2"><v>1</v></c></row>'
        '<row r="900"><c r="AA900" t="str"><v>oo</v></c><c><v>0.5</v></c></row>'
    )
    assert rows_of(rows) == [(1, []), (2, ["", "2"]), (3, []), (900, [""] * 26 + ["oo", "0.5"])]


@pytest.mark.parametrize(
    ("cell", "settings", "text"),
    [
        ('<c s="1"><v>46389</v></c>', "", "2027-01-02 00:00:00"),
        ('<c s="1"><v>44927</v></c>', '<workbookPr date1904="1"/>', "2027-01-02 00:00:00"),
        ('<c s="2"><v>0.5</v></c>', "", "0.5"),
        ('<c t="e"><v>#NAME?</v></c>', "", "#NAME?"),
    ],
)
def test_what_was_not_typed_so_is_marked(cell, settings, text):
    [(_, [found])] = rows_of(f"<row>{cell}</row>", settings=settings)
    assert (found, type(found)) == (text, Altered)


def test_a_cell_is_not_held_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 50_000)
    cell = "<row><c t='str'><v>%s</v></c></row>"
    assert len(rows_of(cell % ("a" * 1_000) * 300)) == 300
    with pytest.raises(FormatError, match="damaged"):
        rows_of(cell % ("a" * 300_000))


@pytest.mark.parametrize(
    ("rows", "before"),
    [
        ("<row><c t='str'><v>&word;</v></c></row>", '<!DOCTYPE a [<!ENTITY word "oo">]>'),
        ('<row><c t="s"><v>9</v></c></row>', ""),
        ("<row><c><v>oo</v></c></row>", ""),
        ("<row>", ""),
    ],
)
def test_a_faulty_sheet_is_called_damaged(rows, before):
    with pytest.raises(FormatError, match="book: The file is damaged"):
        rows_of(rows, before)
