"""Writes sentences in any format, as a stream of bytes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from annotator.formats import (
    conllu_writing,
    inline,
    jsonl,
    table_writing,
    text,
    treetagger,
    vertical,
)
from annotator.formats.content import BLOCK_BYTES
from annotator.formats.errors import gettext_noop, unknown_format
from annotator.formats.output import Output
from annotator.formats.records import Sentence, Universal
from annotator.formats.sheets import XLSX_MEDIA_TYPE

_PLAIN = "text/plain; charset=utf-8"


class Writer(NamedTuple):
    label: str
    # With its dot.
    extension: str
    media_type: str
    write: Callable[[Iterable[Sentence], Output], Iterator[str] | Iterator[bytes]]


WRITERS: Mapping[str, Writer] = {
    "vertical": Writer(gettext_noop("One word a line"), ".vert", _PLAIN, vertical.write),
    "inline": Writer(gettext_noop("word/TAG lines"), ".txt", _PLAIN, inline.write),
    "conllu": Writer(gettext_noop("CoNLL-U"), ".conllu", _PLAIN, conllu_writing.write),
    "csv": Writer(
        gettext_noop("CSV table"), ".csv", "text/csv; charset=utf-8", table_writing.write_csv
    ),
    "tsv": Writer(
        gettext_noop("TSV table"),
        ".tsv",
        "text/tab-separated-values; charset=utf-8",
        table_writing.write_tsv,
    ),
    "xlsx": Writer(
        gettext_noop("Excel workbook"), ".xlsx", XLSX_MEDIA_TYPE, table_writing.write_xlsx
    ),
    "jsonl": Writer(gettext_noop("JSON Lines"), ".jsonl", "application/jsonl", jsonl.write),
    "treetagger": Writer(
        gettext_noop("TreeTagger's training files"),
        ".zip",
        "application/zip",
        treetagger.write_training_files,
    ),
    "lexicon": Writer(
        gettext_noop("Word list with tags"), ".txt", _PLAIN, treetagger.write_lexicon
    ),
    "text": Writer(gettext_noop("Plain text, without tags"), ".txt", _PLAIN, text.write),
}


def write(
    sentences: Iterable[Sentence],
    format: str,
    *,
    tags: Mapping[str, Universal] | None = None,
    column: Literal["upos", "xpos"] | None = None,
    placeholder_tree: bool = False,
    separator: str = "/",
    lemmas: bool = False,
    open_classes: Collection[str] = (),
    headings: Collection[str] = (),
    notify: Callable[[str], None] | None = None,
    translate: Callable[[str], str] = str,
) -> Iterator[bytes]:
    """The file, in chunks. `tags` has every code of the tag set, mapped or not.

    `headings` names a table's other columns, beyond those that its first sentence has.
    Notices come after the last sentence. docs/formats.md explains the options.
    """
    if format not in WRITERS:
        raise unknown_format(format, WRITERS)
    writer = WRITERS[format]
    output = Output(
        format,
        tags or {},
        column,
        placeholder_tree,
        separator,
        lemmas,
        open_classes,
        headings,
        notify,
        translate,
    )
    return _chunks(writer.write((sentence for sentence in sentences if sentence.words), output))


def _chunks(pieces: Iterable[str | bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        chunk += piece.encode() if isinstance(piece, str) else piece
        if len(chunk) >= BLOCK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)
