import datetime
import io

import openpyxl
import pytest

from annotator.formats.errors import ColumnsNeeded, FormatError
from annotator.formats.reading import first_rows, read_bytes
from annotator.formats.records import Columns
from annotator.formats.sentences import spaced_sentence
from annotator.formats.writing import write

EXPECTED = [[("Kumain", "VB"), (".", "FS")], [("Oo", "RB"), (".", "FS")]]
AWKWARD = spaced_sentence(
    [(form, "NN", "", 0) for form in ("007", "=1+1", "-ng", "NA", '"', "#N/A")]
)


def read(data, name="table", **options):
    data = data.encode() if isinstance(data, str) else data
    sentences = read_bytes(data, name, tagged=True, **options)
    return [[word[:2] for word in sentence.words] for sentence in sentences]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "\N{ZERO WIDTH NO-BREAK SPACE}Token,POS\nKumain,VB\n.,FS\nOo,RB\n.,FS\n",
        "My corpus;\n;\nWORD ; Tag\nKumain; VB\n.;FS\n;\nOo;RB\n.;FS\n",
        'sep=;\n"word";"tag"\n"Kumain" ;"VB"\n".";"FS"\n"Oo";"RB"\n".";"FS"\n',
        "word,tag\nKumain,VB\n\n.,FS\nOo,RB\n.,FS\n",
        "Sentence #,Word,POS\n1,Kumain,VB\n,.,FS\n2,Oo,RB\n\n,.,FS\n",
        "form\tlemma\tPOS\tmorph\nKumain\tkain\tVB\t_\n.\t.\tFS\t_\nOo\too\tRB\t_\n.\t.\tFS\t_\n",
        "Kumain,VB\n.,FS\nOo,RB\n.,FS\n",
        '"Kumain"\t"VB"\n"."\t"FS"\n"Oo"\t"RB"\n"."\t"FS"\n',
    ],
)
def test_tables_as_people_make_them(text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize("delimiter", ",\t")
def test_unknown_headings_are_mapped_by_a_person(delimiter):
    text = "واژه,برچسب\nKumain,VB\n.,FS\nOo,RB\n.,FS\n".replace(",", delimiter)
    with pytest.raises(ColumnsNeeded, match="واژه, برچسب"):
        read(text)
    assert first_rows(text.encode(), "table", 1) == [(1, ["واژه", "برچسب"])]
    for columns in (Columns("واژه", "برچسب"), Columns(1, 2), Columns(1, 2, header_row=1)):
        assert read(text, columns=columns) == EXPECTED


@pytest.mark.parametrize("text", ["VB\tKumain\nPR\tako\n" * 3, "lemma\tPOS\nkain\tVB\n"])
def test_other_columns_between_tabs_do_not_pass_for_words_and_tags(text):
    with pytest.raises(ColumnsNeeded):
        read(text)


def test_a_table_without_headings_keeps_its_first_row():
    assert read("VB,Kumain\nFS,.\nRB,Oo\nFS,.\n", columns=Columns(2, 1)) == EXPECTED


def test_a_bare_quotation_mark_between_tabs_is_a_word():
    text = 'form\tPOS\n"\tPM\nOo\tRB\n"\tPM\n'
    assert read(text) == [[('"', "PM"), ("Oo", "RB"), ('"', "PM")]]


def test_a_tab_in_a_quoted_cell_stays_in_it():
    text = 'word\ttag\tnote\n"Oo"\tRB\t"see\tabove"\n'
    assert read(text) == [[("Oo", "RB")]]
    assert read('word\ttag\tlemma\n"\tPM\t"\n') == [[('"', "PM")]]


def test_a_line_break_in_a_workbook_is_named():
    with pytest.raises(FormatError, match="line 2: A word or tag has a line break"):
        read(workbook(Data=[["word", "tag"], ["Oo\npo", "RB"]]))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('",PM\nOo,RB\n",PM\n', "line 2: .* stray quotation mark"),
        (",,PM\n", "line 2: This row has no word"),
        ("1,000,CD\n", "line 2: This row has more cells"),
        ("Oo,\n", "line 2: “Oo” has no tag"),
    ],
)
def test_an_ambiguous_row_is_refused(rows, message):
    with pytest.raises(FormatError, match=message):
        read("word,tag\n" + rows)


def test_other_columns_come_back():
    sentences = read_bytes(b"form\tlemma\tPOS\tmorph\nsila\tsiya\tPR\tPl\n", "table", tagged=True)
    assert b"".join(write(sentences, "csv")).decode("utf-8-sig").split() == [
        "sentence,word,tag,lemma,morph",
        "1,sila,PR,siya,Pl",
    ]


def test_words_stay_text_in_a_workbook():
    sheet = openpyxl.load_workbook(io.BytesIO(b"".join(write([AWKWARD], "xlsx")))).active
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [
        (word.form, "s") for word in AWKWARD.words
    ]


def test_a_workbook_holds_markup_and_keeps_its_headings_in_view():
    sentence = spaced_sentence([(form, "NN", "", 0) for form in ("</t>&amp;", "ទៅ", "007")])
    sheet = openpyxl.load_workbook(io.BytesIO(b"".join(write([sentence], "xlsx")))).active
    assert [cell.value for cell in sheet["B"]] == ["word", "</t>&amp;", "ទៅ", "007"]
    assert (sheet.freeze_panes, sheet["B4"].number_format) == ("A2", "@")


def test_words_stay_text_in_csv():
    data = b"".join(write([AWKWARD], "csv"))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [line.split(b",")[1] for line in data.split()[1:4]] == [b"'007", b"'=1+1", b"'-ng"]
    assert read(data) == [[word[:2] for word in AWKWARD.words]]


def test_a_workbook_may_have_notes_and_numbers():
    notices = []
    data = workbook(Notes=[["Exported"]], Data=[[], ["Word", "Tag"], [2027, "CD"]])
    assert read(data, notify=notices.append) == [[("2027", "CD")]]
    assert notices == ["table: these sheets have no column of words: Notes."]


@pytest.mark.parametrize("value", [datetime.date(2027, 1, 2), "#NAME?", True])
def test_a_word_that_the_spreadsheet_altered_is_refused(value):
    with pytest.raises(FormatError, match="line 2: The spreadsheet has made"):
        read(workbook(Data=[["word", "tag"], [value, "CD"]]))
