import pytest

from annotator.formats.errors import ColumnsNeeded, FormatError
from annotator.formats.reading import read_bytes
from annotator.formats.records import Columns
from annotator.languages.profiles import language_for
from tests.formats.test_tables import workbook
from tests.texts import KHMER, pairs

CELLS = ["Dumating si Gng. Reyes kahapon. Umulan.", "Ano ang bago, kuya?", "Kumain na tayo."]
HEADINGS = ["No.", "Pangungusap", "Source"]
ROWS = [[number, cell, "Balita"] for number, cell in enumerate(CELLS, 1)]


def read(data, name="table", *, code="fil", tagged=False, **options):
    data = data.encode() if isinstance(data, str) else data
    sentences = read_bytes(data, name, tagged=tagged, language=language_for(code), **options)
    return [[word.form for word in sentence.words] for sentence in sentences]


def as_text(cells, **options):
    return read("\n\n".join(cells), format="text", **options)


@pytest.mark.parametrize("columns", [None, Columns(2), Columns(2, 3)])
@pytest.mark.parametrize(
    "above",
    [[HEADINGS], [], [["Mga pangungusap"], [], HEADINGS], [["No.", "Ang mga sinabi nila kahapon"]]],
)
def test_a_column_of_sentences_is_cut_as_plain_text_without_its_heading(above, columns):
    assert read(workbook(Data=above + ROWS), columns=columns) == as_text(CELLS)


@pytest.mark.parametrize("heading", [[], ["Pangungusap"], ["Words"]])
def test_one_column_alone(heading):
    assert read(workbook(Data=[[cell] for cell in heading + CELLS])) == as_text(CELLS)


@pytest.mark.parametrize(("name", "mark"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
def test_a_notice_names_the_column_and_its_heading(name, mark):
    text = "".join(f'{n}{mark}"{cell}"{mark}{source}\n' for n, cell, source in [HEADINGS, *ROWS])
    notices = []
    assert read(text, name, notify=notices.append) == as_text(CELLS)
    assert notices == [f"{name}: the sentences are taken from column 2, under “Pangungusap”."]


def test_khmer_has_sentences_though_it_has_no_spaces():
    cells = ["".join(form for form, _ in pairs(line)) for line in KHMER[:5]]
    table = workbook(Data=[[cell] for cell in ["ប្រយោគ", *cells]])
    assert read(table, code="km") == as_text(cells, code="km")


def test_a_legacy_font_is_converted_before_it_is_cut():
    cells = ["xJMúeTApSarCamYymþay.", "Kat;eTAsalaeron."]
    table = workbook(Data=[[cell] for cell in cells])
    assert read(table, font="limon") == as_text(cells, font="limon")


def test_a_sentence_never_runs_on_into_the_next_cell():
    cells = ["Pumunta kami sa palengke, at bumili ng maraming isda at gulay", "at umuwi na kami."]
    assert len(read(workbook(Data=[[cell] for cell in cells]))) == 2


@pytest.mark.parametrize(
    "beside", [["He came.", "What is new?", "Let us eat."], ["si", "ang", "na"]]
)
def test_beside_translations_or_words_a_person_chooses(beside):
    table = workbook(Data=[["Pangungusap", "Iba"], *zip(CELLS, beside, strict=True)])
    with pytest.raises(ColumnsNeeded, match="which column has the text: Pangungusap, Iba"):
        read(table)
    assert read(table, columns=Columns("Pangungusap")) == as_text(CELLS)


def test_sentences_are_not_gold():
    with pytest.raises(FormatError, match="Import it as text"):
        read(workbook(Data=[[cell, "NEWS"] for cell in CELLS]), tagged=True)


def test_a_comma_outside_quotes_loses_no_text():
    with pytest.raises(FormatError, match=r"line 2: .* Put a cell that has a comma"):
        read("\n".join(CELLS), "a.csv")


@pytest.mark.parametrize("above", [[["word", "tag"]], []])
def test_a_sheet_of_notes_beside_tagged_words_is_not_text(above):
    table = workbook(Notes=[[cell] for cell in CELLS], Data=[*above, ["Oo", "RB"], ["po", "RB"]])
    assert read(table) == [["Oo", "po"]]
