"""Telling running text from the columns that its lines may happen to resemble.

Read as columns, text would lose all but the first word of each line. So a repeating pattern is not
enough: what is set aside must be shown to be tags.
"""

from collections.abc import Callable, Sequence

from annotator.formats import inline, sheets, tables, vertical
from annotator.formats.errors import gettext_noop
from annotator.formats.source import Source


def is_taken_for(format: str, source: Source) -> bool:
    """Whether the file is running text, though its shape is that of this format."""
    lines = vertical.word_lines(source) if format in ("vertical", "inline", "csv", "tsv") else []
    if not lines or tables.is_called_a_table(source):
        return False
    if format == "tsv" and source.name.lower().endswith(".tsv"):
        return False
    if format == "inline":
        separator = inline.separator_of(source) or "/"
        pieces = vertical.split_at_spaces(" ".join(lines))
        rows = [piece.rsplit(separator, 1) for piece in pieces]
        # Nothing but tags has a slash or a bar in every word, as compounds have an underscore.
        return _are_words(source, rows, marked=separator != "_" and min(map(len, rows)) > 1)
    if format == "vertical":
        tabbed = _most(lines, lambda line: "\t" in line)
        rows = [line.split("\t") if tabbed else vertical.split_at_spaces(line) for line in lines]
    else:
        tabbed = sheets.delimiter_of(source) == "\t"
        rows = tables.sample_rows(source)
        if tables.has_headings(source, rows):
            # A sentence may name the headings too, but the lines round it are not rows.
            return _most(rows, lambda row: len(row) == 1 and row[0].count(" ") > 2)
    return _are_words(source, rows, marked=tabbed)


def _are_words(source: Source, rows: list[list[str]], *, marked: bool) -> bool:
    """Whether each row goes on with more words. `marked` rows have a divider that prose lacks."""
    wide = [[cell.strip() for cell in row] for row in rows if len(row) > 1]
    if 2 * len(wide) < len(rows) or any(
        _most(wide, lambda row, at=at: row[at] in source.known_tags) for at in (1, -1)
    ):
        return False
    worded = [row for row in wide if any(map(str.isalnum, row[0] + row[-1]))] or wide
    marks = tuple(source.language.final_marks)
    if _most(worded, lambda row: " " in row[1] or row[-1].endswith(marks)):
        return True
    firsts = [row[0] for row in wide]
    in_capitals = _most(firsts, source.is_plainly_tag)
    plain = any(_most(worded, lambda row, at=at: source.is_plainly_tag(row[at])) for at in (1, -1))
    if marked or (plain and not in_capitals):
        return False
    if len(set(firsts)) <= len({row[1] for row in wide}):
        return True
    if source.tagged is False:
        raise source.error(
            gettext_noop("It is not clear whether “%(text)s” and the like are words or tags."),
            gettext_noop("Name the format: plain text keeps them as words."),
            text=wide[0][1],
        )
    return False


def _most(items: Sequence[object], holds: Callable[..., object]) -> bool:
    return 2 * sum(bool(holds(item)) for item in items) > len(items)
