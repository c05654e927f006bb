"""Reads CSV, TSV or .xlsx, with columns found by heading or named by a person."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import NamedTuple

from annotator.formats import extras, limits, sentence_columns, sheets
from annotator.formats.errors import ColumnsNeeded, gettext_noop
from annotator.formats.records import Columns, Sentence
from annotator.formats.sentences import Entry, cut_at_final_marks, in_unicode, spaced_sentence
from annotator.formats.source import Source
from annotator.formats.table_writing import OWN_HEADINGS
from annotator.formats.xlsx_reading import Altered, Row, cell_at

# The usual headings of the word, tag, lemma and sentence columns, likeliest first.
_HEADINGS = (
    ("word", "form", "token", "words", "forms", "tokens", "wordform"),
    ("tag", "pos", "tags", "postag", "postags", "partofspeech", "xpos", "upos", "label"),
    ("lemma", "lemmas"),
    ("sentence", "sentenceid", "sentid", "sent", "sentenceno", "sentencenumber"),
)
TABLE_FORMATS = ("csv", "tsv", "xlsx")
_TITLE_ROWS = 20
_SAMPLE_ROWS = 2_000


class _Layout(NamedTuple):
    word: int
    tag: int | None
    lemma: int | None = None
    sentence: int | None = None
    header_row: int = 0
    headings: tuple[str, ...] = ()
    # Whether the column of words has sentences instead.
    running: bool = False


def heading_key(cell: str) -> str:
    return re.sub(r"[\s_#.:\-\N{ZERO WIDTH NO-BREAK SPACE}]", "", cell).casefold()


def is_called_a_table(source: Source) -> bool:
    return bool(source.columns) or source.name.lower().endswith(".csv")


def sample_rows(source: Source) -> list[list[str]]:
    delimiter = sheets.delimiter_of(source)
    return [[cell.strip(' "') for cell in line.split(delimiter)] for line in source.sample]


def has_headings(source: Source, rows: list[list[str]]) -> bool:
    for cells in rows[:_TITLE_ROWS]:
        layout = _by_heading(0, cells)
        # `word TAG` may be a word and its tag.
        if layout and layout.tag is not None and cells[layout.tag] not in source.known_tags:
            return True
    named = sum(any(heading_key(cell) in names for cell in rows[0]) for names in _HEADINGS)
    return named > 1 and rows[0][-1] not in source.known_tags


def is_table(source: Source) -> bool:
    """Whether a text file is a table, and not a vertical file with its tabs."""
    rows = sample_rows(source)
    if is_called_a_table(source) or has_headings(source, rows):
        return True
    wide = [cells for cells in rows if len(cells) > 1]
    if len(wide) < max(2, 0.9 * len(rows)):
        return False
    if sheets.delimiter_of(source) != "\t":
        return any(source.are_tags([cells[at] for cells in wide[1:]]) for at in (1, -1))
    numbered = all(len(cells) > 2 and cells[0].isdigit() for cells in wide[1:])
    tags = [cells[1] for cells in wide]
    tags_first = all(source.is_plainly_tag(cells[0]) for cells in wide) and len(wide) > 5
    if (numbered or tags_first) and not source.are_tags(tags):
        return True
    if all(line.startswith('"') and line.endswith('"') for line in source.sample):
        return True
    unknown_heading = not tags[0].isascii() and tags[0] not in source.known_tags
    return unknown_heading and all(map(str.isascii, tags[1:])) and source.are_tags(tags[1:])


def read(source: Source) -> Iterator[Sentence]:
    tables: dict[str, tuple[_Layout, list[Row], Iterator[Row]]] = {}
    refusals: dict[str, ColumnsNeeded] = {}
    for title, rows in sheets.sheets(source):
        top = list(islice(rows, _SAMPLE_ROWS))
        if filled := [row for row in top if any(row[1])]:
            try:
                tables[title] = _as_filled(source, _layout(source, filled), filled), top, rows
            except ColumnsNeeded as refusal:
                refusals[title] = refusal
    # Beside a sheet with headings, one without them holds notes. So does prose beside tagged words.
    prose = {title: table for title, table in tables.items() if table[0].running}
    words = {title: table for title, table in tables.items() if title not in prose}
    headed = {title: table for title, table in words.items() if table[0].header_row}
    if prose and not headed:
        headed = {
            title: table for title, table in words.items() if table[0].tag is not None
        } or prose
    if refusals and not headed:
        raise next(iter(refusals.values()))
    for layout, top, rest in (headed or tables).values():
        if layout.running:
            yield from sentence_columns.read(source, layout.word, layout.header_row, top, rest)
        else:
            yield from in_unicode(_sentences(source, layout, top, rest), source.font)
    if headed and (skipped := [title for title in tables | refusals if title not in headed]):
        source.notice(
            gettext_noop("%(file)s: these sheets have no column of words: %(sheets)s."),
            sheets=", ".join(skipped),
        )


def _by_heading(number: int, cells: list[str]) -> _Layout | None:
    keys = [heading_key(cell) for cell in cells]
    word, tag, lemma, sentence = (
        next((keys.index(name) for name in names if name in keys), None) for names in _HEADINGS
    )
    return None if word is None else _Layout(word, tag, lemma, sentence, number, tuple(cells))


def _layout(source: Source, rows: list[Row]) -> _Layout:
    if source.columns:
        return _as_named(source, source.columns, rows)
    layouts = [layout for row in rows[:_TITLE_ROWS] if (layout := _by_heading(*row))]
    for layout in layouts:
        if layout.tag is not None:
            return layout
    number, first = rows[0]
    width = max(
        len(cells) - next(i for i, c in enumerate(reversed(cells)) if c) for _, cells in rows
    )
    if layouts and layouts[0].header_row == number and (width == 1 or source.tagged is False):
        return layouts[0]
    if not layouts and (columns := sentence_columns.candidates(source, rows, width)):
        return _of_sentences(source, rows, columns)
    if width == 1 and not any(cells[0].count(" ") > 2 for _, cells in rows):
        return _Layout(0, None)
    if width == 2 and not layouts:
        tags = [[*cells, ""][1] for _, cells in rows]
        if source.are_tags(tags) and _starts_with_data(source, tags):
            return _Layout(0, 1)
    raise ColumnsNeeded(
        gettext_noop("It is not clear which columns have the words and the tags: %(headings)s."),
        gettext_noop("Name the columns, or head them “word” and “tag”."),
        source.name,
        number,
        headings=tuple(filter(None, first)),
    )


def _of_sentences(source: Source, rows: list[Row], columns: list[int]) -> _Layout:
    if len(columns) > 1:
        raise ColumnsNeeded(
            gettext_noop("It is not clear which column has the text: %(headings)s."),
            gettext_noop("Choose the column of words or sentences."),
            source.name,
            rows[0][0],
            headings=tuple(filter(None, rows[0][1])),
        )
    if source.tagged:
        raise ColumnsNeeded(
            gettext_noop(
                "Its rows have whole sentences, and gold needs a word and its tag in each."
            ),
            gettext_noop("Import it as text to be tagged."),
            source.name,
        )
    return _Layout(columns[0], None)


def _as_filled(source: Source, layout: _Layout, rows: list[Row]) -> _Layout:
    """However the column of words was found, it may turn out to have sentences."""
    has_tags = layout.tag is not None and not (source.columns and source.tagged is False)
    if has_tags or not sentence_columns.holds_sentences(source, rows, layout.word):
        return layout
    named = source.columns
    if not (named and (named.header_row is not None or isinstance(named.word, str))):
        layout = layout._replace(header_row=sentence_columns.heading_row(source, rows, layout.word))
    return layout._replace(running=True)


def _as_named(source: Source, columns: Columns, rows: list[Row]) -> _Layout:
    names = {heading_key(name) for name in columns[:4] if isinstance(name, str)}
    candidates = [
        (number, cells)
        for number, cells in rows[:_TITLE_ROWS]
        if columns.header_row in (None, number) and names <= set(map(heading_key, cells))
    ]
    if names and not candidates:
        raise ColumnsNeeded(
            gettext_noop("No row has the headings %(names)s."),
            gettext_noop("The first row has: %(headings)s."),
            source.name,
            names=tuple(name for name in columns[:4] if isinstance(name, str)),
            headings=tuple(rows[0][1]),
        )
    number, cells = candidates[0] if candidates else (0, [])
    keys = [heading_key(cell) for cell in cells]
    word, tag, lemma, sentence = (
        keys.index(heading_key(name)) if isinstance(name, str) else None if not name else name - 1
        for name in columns[:4]
    )
    if not names and columns.header_row is None:
        tags = [cell_at(row, tag) for _, row in rows]
        if _starts_with_data(source, tags) and not _by_heading(number, cells):
            number, cells = 0, []
    return _Layout(word or 0, tag, lemma, sentence, number, tuple(cells))


def _starts_with_data(source: Source, tags: list[str]) -> bool:
    """Whether a column's first cell is a tag, and not its heading."""
    first, *rest = tags
    is_heading = heading_key(first) in _HEADINGS[1] and first not in source.known_tags
    return first in rest or (source.is_plainly_tag(first) and not is_heading)


def _sentences(
    source: Source, layout: _Layout, top: list[Row], rest: Iterator[Row]
) -> Iterator[Sentence]:
    others = {
        column: heading
        for column, heading in enumerate(layout.headings)
        if heading and column not in layout[:4]
    }
    extra = extras.pack({extras.HEADINGS: list(others.values())})
    forms = [cell_at(cells, layout.word) for number, cells in top if number > layout.header_row]
    language = source.language_of(" ".join(forms))
    # Empty rows divide the sentences only if they follow most of the final marks.
    ends = [
        not forms[at + 1]
        for at, form in enumerate(forms[:-1])
        if form and form in language.final_marks and any(forms[at + 1 : at + 9])
    ]
    broken = 2 * sum(ends) >= len(ends) and (bool(ends) or "" in forms)

    entries = _entries(source, layout, others, chain(top, rest), broken)
    for key, group in groupby(entries, itemgetter(0)):
        words = map(itemgetter(1), group)
        if layout.sentence is not None or broken:
            label = key if layout.sentence is not None else ""
            yield spaced_sentence(list(islice(words, limits.SENTENCE_WORDS + 1)), label, extra)
        else:
            for sentence in cut_at_final_marks(words, language, source.name):
                yield spaced_sentence(sentence, "", extra)


def _entries(
    source: Source, layout: _Layout, others: dict[int, str], rows: Iterable[Row], broken: bool
) -> Iterator[tuple[str, Entry]]:
    """Each word, after a key that changes with the sentence."""
    own = tuple(map(heading_key, layout.headings[:4])) == OWN_HEADINGS
    guarded = own and not source.is_zip
    headings = list(layout.headings)
    key = ""
    for number, cells in rows:
        if number <= layout.header_row or cells == headings != []:
            continue
        if not any(cells):
            key = str(number) if broken and layout.sentence is None else key
            continue
        if guarded:
            cells = [sheets.unguard(cell) for cell in cells]
        form, tag = cell_at(cells, layout.word), cell_at(cells, layout.tag)
        _check_row(source, number, form, tag, cells[len(headings) :] if headings else [])
        if source.tagged and layout.tag is not None and not tag.strip():
            raise source.untagged(form, number)
        # A sentence's number is often given on its first row only.
        key = cell_at(cells, layout.sentence) or key
        extra = ""
        if others or cell_at(cells, layout.lemma):
            named = {name: cell for at, name in others.items() if (cell := cell_at(cells, at))}
            extra = extras.pack({extras.LEMMA: cell_at(cells, layout.lemma), extras.NAMED: named})
        yield key, (form, tag.strip() or None, extra, number)


def _check_row(source: Source, number: int, form: str, tag: str, beyond: list[str]) -> None:
    if isinstance(form, Altered) or isinstance(tag, Altered):
        raise source.error(
            gettext_noop("The spreadsheet has made “%(text)s” of what was typed here."),
            gettext_noop("Format the column as text, and type it again."),
            number,
            text=form if isinstance(form, Altered) else tag,
        )
    if "\n" in form or "\n" in tag:
        if not source.is_zip:
            raise sheets.stray_quote(source, number)
        raise source.error(
            gettext_noop("A word or tag has a line break."), gettext_noop("Remove it."), number
        )
    if not form:
        raise source.error(
            gettext_noop("This row has no word."),
            gettext_noop("Add the word, or remove the row. If it is a comma, put it in quotes."),
            number,
        )
    if any(beyond) and not source.is_zip:
        raise sheets.too_many_cells(source, number)
