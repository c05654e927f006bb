"""A table's column that has a sentence or a paragraph in each cell, and not a word."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from annotator.formats import sheets, text
from annotator.formats.errors import gettext_noop
from annotator.formats.records import Sentence
from annotator.formats.source import Source
from annotator.formats.xlsx_reading import Row, cell_at
from annotator.languages.profiles import language_for

_SAMPLE_CELLS = 50
_SAMPLE_CHARACTERS = 200
# Without a final mark, a cell needs this many words: a compound may have two, and a heading three.
_BEYOND_A_WORD, _BEYOND_A_HEADING = 3, 4


def holds_sentences(source: Source, rows: list[Row], column: int) -> bool:
    cells = _filled(rows, column)
    # The first may be a heading.
    return _most(cells[1:] or cells, lambda cell: _is_sentence(source, cell, _BEYOND_A_WORD))


def candidates(source: Source, rows: list[Row], width: int) -> list[int]:
    """Those that could be the text, if any has sentences. Notes on sources repeat, or are few."""
    varied = {
        column: cells
        for column in range(width)
        if 2 * len(set(cells := _filled(rows, column))) > min(len(rows), _SAMPLE_CELLS)
    }
    found = [column for column in varied if holds_sentences(source, rows, column)]
    # Beside a column of words, sentences may be only their examples.
    words = [column for column, cells in varied.items() if _most(cells, _is_word)]
    return sorted({*found, *words}) if found else []


def heading_row(source: Source, rows: list[Row], column: int) -> int:
    """Its number, or 0. A title above it fills only one cell."""
    filled = [row for row in rows if cell_at(row[1], column)]
    wide = [row for row in filled if sum(map(bool, row[1])) > 1]
    (number, first), *rest = wide if 2 * len(wide) > len(filled) else filled
    for at, cell in enumerate(first):
        if _most(_filled(rest, at), _is_number):
            return 0 if _is_number(cell) else number
    return number if rest and not _is_sentence(source, first[column], _BEYOND_A_HEADING) else 0


def read(
    source: Source, column: int, header_row: int, top: list[Row], rest: Iterable[Row]
) -> Iterator[Sentence]:
    body = [row for row in top if row[0] > header_row]
    headings = next((cells for number, cells in top if number == header_row), [])
    heading = cell_at(headings, column)
    source.notice(
        gettext_noop("%(file)s: the sentences are taken from column %(column)s, under “%(name)s”.")
        if heading
        else gettext_noop("%(file)s: the sentences are taken from column %(column)s."),
        column=column + 1,
        name=heading,
    )
    width = min((len(cells) for n, cells in top if n >= header_row and any(cells)), default=0)

    def lines(rows: Iterable[Row]) -> Iterator[tuple[int, str]]:
        for number, cells in rows:
            if cells == headings:
                continue
            # A comma outside quotes would lose the rest of its sentence.
            if not source.is_zip and any(cells[width:]):
                raise sheets.too_many_cells(source, number)
            # The empty line keeps a sentence from running on into the next cell.
            for line in *_in_unicode(source, cell_at(cells, column)).splitlines(), "":
                yield number, line

    first = list(lines(body))
    sample = [line for _, line in first if line.strip()]
    language = language_for(source.font.language) if source.font else None
    language = language or source.language_of(" ".join(sample))
    numbered = (line for part in (first, lines(rest)) for line in part)
    return text.cut_lines(source, numbered, sample, language)


def _in_unicode(source: Source, cell: str) -> str:
    return source.font.convert(cell) if source.font else cell


def _is_sentence(source: Source, cell: str, least: int) -> bool:
    from annotator.languages.cutting import cut_words, has_unspaced_script

    ended = cell.endswith(tuple(source.language_of(cell[:_SAMPLE_CHARACTERS]).final_marks))
    cell = _in_unicode(source, cell[:_SAMPLE_CHARACTERS])
    pieces = cell.split()
    if has_unspaced_script(cell):
        pieces = [cell[start:end] for start, end in cut_words(cell, source.language_of(cell))]
    words = sum(any(map(str.isalpha, piece)) for piece in pieces)
    return words >= (2 if ended else least)


def _is_word(cell: str) -> bool:
    return " " not in cell and not any(map(str.isdigit, cell))


def _is_number(cell: str) -> bool:
    return cell.rstrip(".)").isdigit()


def _filled(rows: list[Row], column: int) -> list[str]:
    return [cell for _, cells in rows if (cell := cell_at(cells, column))][:_SAMPLE_CELLS]


def _most(cells: Sequence[str], holds: Callable[[str], bool]) -> bool:
    return 2 * sum(map(holds, cells)) > len(cells)
