"""Tells a file's format from what is in it."""

import re

from annotator.formats import archives, inline, running_text, sheets, tables, vertical
from annotator.formats.source import Source

_CONLLU_ROW = re.compile(r"[0-9]+(?:[-.][0-9]+)? *[\t ]")


def format_of(source: Source) -> str:
    format = _by_shape(source)
    # Whoever imports a file as gold has said that it has tags.
    return "text" if not source.tagged and running_text.is_taken_for(format, source) else format


def _by_shape(source: Source) -> str:
    if source.is_zip:
        packed = archives.format_of_zip(source.data, source.name)
        # What a Word document holds is told in the same way as for a text file.
        if packed != "docx":
            return packed
    lines = vertical.word_lines(source)
    if not lines:
        return "text"
    if any(line.startswith("#FORMAT=WebAnno") for line in lines[:5]):
        return "webanno"
    objects = sum(line.startswith('{"') for line in lines)
    if 2 * objects > len(lines) or re.match(r'\[?\s*\{\s*"', "".join(lines[:3])):
        return "jsonl"
    if _is_conllu(source):
        return "conllu"
    if not source.is_zip and tables.is_table(source):
        return "tsv" if sheets.delimiter_of(source) == "\t" else "csv"
    tabbed = [line.split("\t") for line in lines if "\t" in line]
    if inline.separator_of(source) and not _has_tags(source, tabbed, lines):
        return "inline"
    # Prose has tabs too, after the number of a verse or a paragraph.
    cells = [row for row in tabbed if row[0].count(" ") < 4 and row[1].count(" ") < 3]
    if 2 * len(cells) >= len(lines) or _has_tags(source, tabbed, tabbed):
        return "vertical"
    rows = [vertical.split_at_spaces(line) for line in lines]
    if _has_tags(source, [row for row in rows if 2 <= len(row) <= 3], lines):
        return "vertical"
    return "vertical" if _is_word_list(source, rows) else "text"


def _is_conllu(source: Source) -> bool:
    rows = [line for line in source.sample if not line.startswith("#")]
    numbered = [line for line in rows if _CONLLU_ROW.match(line)]
    wide = sum(line.count("\t") >= 7 or line.split().count("_") >= 3 for line in numbered)
    return 2 * wide >= len(rows) > 0 or (bool(numbered) and source.name.lower().endswith(".conllu"))


def _has_tags(source: Source, rows: list[list[str]], among: list[str] | list[list[str]]) -> bool:
    return 2 * len(rows) > len(among) and source.are_tags([row[1].strip() for row in rows])


def _is_word_list(source: Source, rows: list[list[str]]) -> bool:
    """One word a line, as against lines of a script without spaces."""
    from annotator.languages.cutting import are_words, has_unspaced_script

    words = [row[0] for row in rows if len(row) == 1]
    if source.cut or len(words) < 0.8 * len(rows):
        return False
    unspaced = [word for word in words if has_unspaced_script(word)]
    return are_words(unspaced, source.language) if unspaced else len(rows) > 1
