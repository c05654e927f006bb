"""Reads a file in any format as sentences."""

import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict, Unpack

from annotator.formats import (
    archives,
    conllu_reading,
    inline,
    jsonl,
    limits,
    tables,
    text,
    vertical,
    webanno,
)
from annotator.formats.content import Content, on_disk
from annotator.formats.errors import gettext_noop, unknown_format
from annotator.formats.recognition import format_of
from annotator.formats.records import Columns, Sentence, Word
from annotator.formats.sentences import in_unicode
from annotator.formats.sheets import sheets
from annotator.formats.source import Source
from annotator.formats.xlsx_reading import Row
from annotator.languages.legacy_fonts import LEGACY_FONTS, LegacyFont
from annotator.languages.profiles import Language, language_for


class Reader(NamedTuple):
    label: str
    read: Callable[[Source], Iterator[Sentence]]


READERS: Mapping[str, Reader] = {
    "vertical": Reader(gettext_noop("One word a line"), vertical.read),
    "inline": Reader(gettext_noop("word/TAG lines"), inline.read),
    "conllu": Reader(gettext_noop("CoNLL-U"), conllu_reading.read),
    "text": Reader(gettext_noop("Plain text"), text.read),
    "csv": Reader(gettext_noop("CSV table"), tables.read),
    "tsv": Reader(gettext_noop("TSV table"), tables.read),
    "xlsx": Reader(gettext_noop("Excel workbook"), tables.read),
    "jsonl": Reader(gettext_noop("JSON Lines"), jsonl.read),
    "webanno": Reader(gettext_noop("WebAnno TSV 3"), webanno.read),
}


class Options(TypedDict, total=False):
    language: Language | None
    # The project's codes, which settle UPOS or XPOS, and where to cut `word/A/B`.
    known_tags: Collection[str]
    # Which column of CoNLL-U has the tags.
    column: Literal["upos", "xpos"] | None
    # Which columns of a table have the words and tags.
    columns: Columns | None
    # Whether plain text is already cut at its spaces, or raw.
    cut: Literal["spaces", "raw"] | None
    # The legacy font in which the words were typed: a name in LEGACY_FONTS.
    font: str | None
    notify: Callable[[str], None] | None
    # Applied to the templates of notices.
    translate: Callable[[str], str]


def read_file(
    path: str | Path, *, tagged: bool | None, format: str | None = None, **options: Unpack[Options]
) -> Iterator[Sentence]:
    """As `read_bytes`. The path `-` is standard input."""
    name = "standard input" if str(path) == "-" else str(path)
    with on_disk(Path(path), name) as stored, stored.open("rb") as file:
        yield from read_bytes(file, name, tagged=tagged, format=format, **options)


def read_bytes(
    data: Content,
    name: str,
    *,
    tagged: bool | None,
    format: str | None = None,
    **options: Unpack[Options],
) -> Iterator[Sentence]:
    """The file's sentences, lazily, so a FormatError may come after some of them.

    A zip is read member by member. `tagged` is True for gold, False to drop any tags, and None to
    keep what there is.
    """
    if format and format not in READERS:
        raise unknown_format(format, READERS)
    for member in archives.members(data, name):
        source = _source(member.data, member.name, tagged, options)
        yield from _checked(_read(source, format or format_of(source)), source)


def recognise(
    data: Content, name: str, *, tagged: bool | None = None, **options: Unpack[Options]
) -> str:
    """The name of the format in which `read_bytes` would read this file, or `zip`."""
    return format_of(_source(data, name, tagged, options))


def first_rows(data: Content, name: str, count: int = 10, **options: Unpack[Options]) -> list[Row]:
    """The top of a table, from which a person can name its columns after `ColumnsNeeded`."""
    for _, rows in sheets(_source(data, name, None, options)):
        if top := list(islice((row for row in rows if any(row[1])), count)):
            return top
    return []


def _source(data: Content, name: str, tagged: bool | None, options: Options) -> Source:
    language = options.get("language")
    font = LEGACY_FONTS[name_of_font] if (name_of_font := options.get("font")) else None
    if font:
        language = replace(
            language_for(font.language), code_page="cp1252", final_marks=font.final_marks
        )
    return Source(
        data,
        name,
        tagged,
        language,
        frozenset(options.get("known_tags", ())),
        options.get("column"),
        options.get("columns"),
        options.get("cut"),
        options.get("notify"),
        options.get("translate", str),
        font,
    )


def _read(source: Source, format: str) -> Iterator[Sentence]:
    if source.font and format == "text":
        return _converted_text(source, source.font)
    sentences = READERS[format].read(source)
    # A table converts its own cells, as it may hold either words or text.
    return sentences if format in tables.TABLE_FORMATS else in_unicode(sentences, source.font)


def _converted_text(source: Source, font: LegacyFont) -> Iterator[Sentence]:
    """A font's letters stand where punctuation should, so text is converted before it is cut."""
    with tempfile.TemporaryFile() as file:
        file.writelines(f"{font.convert(chunk)}\n".encode() for chunk in source.chunks())
        yield from text.read(replace(source, data=file, given_language=language_for(font.language)))


def _checked(sentences: Iterable[Sentence], source: Source) -> Iterator[Sentence]:
    """What holds in every format: the limits, and tags as the caller asked for them."""
    tags: set[str | None] = set()
    for sentence in sentences:
        words = sentence.words
        if len(words) > limits.SENTENCE_WORDS:
            raise limits.sentence_too_long(source.name, words[0].line)
        long = len(sentence.text) > limits.WORD_CHARACTERS
        for word in words:
            if long and len(word.form) > limits.WORD_CHARACTERS:
                raise limits.too_long(source.name, word.line, word.form, limits.WORD_CHARACTERS)
            if word.tag not in tags:
                if len(word.tag or "") > limits.TAG_CHARACTERS:
                    raise limits.too_long(
                        source.name, word.line, word.tag or "", limits.TAG_CHARACTERS
                    )
                tags.add(word.tag)
        if source.tagged is False and any(tags):
            sentence = sentence._replace(words=[Word(word[0], None, *word[2:]) for word in words])
        yield sentence
    if not tags:
        raise source.empty()
    if source.tagged is False and any(tags):
        source.notice(
            gettext_noop("%(file)s is read as text, so its tags, such as %(tag)s, are left out."),
            tag=min(filter(None, tags)),
        )
    if source.tagged and not any(tags):
        raise source.error(
            gettext_noop("The file has no tags."),
            gettext_noop("Import it as text to be tagged, or name its format."),
        )
