"""One word a line, with its tag and perhaps more columns, and TreeTagger's or CWB's markup."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from annotator.formats import extras, limits
from annotator.formats.errors import gettext_noop
from annotator.formats.output import BAD_FORM, BAD_TAG, Output
from annotator.formats.records import Sentence, Word
from annotator.formats.sentences import (
    Entry,
    MarkTags,
    breaks_mark_sentences,
    cut_at_final_marks,
    spaced_sentence,
)
from annotator.formats.source import Source

MARKUP = re.compile(r"<[/?!]?[A-Za-z-][^\t]*>|# [^\t ]+ [^\t]+")
_BOUNDARY = re.compile(r"</?(?:s|p|text|doc)[ >]", re.IGNORECASE)
_SENTENCE_ID = re.compile(r"""<s [^>]*?\bid=["']([^"']+)|# sent_id = (.+)""")
_EMPTY_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_SENTENCE_TAG = re.compile(r"\n *</?s[ >]", re.IGNORECASE)
_BLANK = " \t"
_INVISIBLE = " \t\N{NO-BREAK SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\f\x1a"


@dataclass
class _Block:
    """The words between two breaks, and the markup round them."""

    entries: list[Entry] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


def word_lines(source: Source) -> list[str]:
    return [line for line in source.sample if not MARKUP.fullmatch(line)]


def split_at_spaces(line: str) -> list[str]:
    """Only at the ordinary space: corpora have no-break spaces inside words."""
    return [piece for piece in line.replace("\t", " ").split(" ") if piece]


def read(source: Source) -> Iterator[Sentence]:
    broken = _has_sentence_breaks(source)
    mark_tags: MarkTags = {}
    for block in _blocks(source, broken, mark_tags):
        for part in [block] if broken else _cut(block, source, mark_tags):
            yield _sentence(part.entries, part.before, part.after)


def _has_sentence_breaks(source: Source) -> bool:
    lines = breaks = 0
    for chunk in source.chunks():
        text = f"\n{chunk}\n"
        if _SENTENCE_TAG.search(text):
            return True
        breaks += len(_EMPTY_LINE.findall(text if lines else text.lstrip()))
        lines += text.count("\n") - 1
    return breaks_mark_sentences(lines, breaks)


def _cut(block: _Block, source: Source, mark_tags: MarkTags) -> list[_Block]:
    parts = [
        _Block(part)
        for part in cut_at_final_marks(block.entries, source.language, source.name, mark_tags)
    ]
    parts[0].before, parts[-1].after = block.before, block.after
    return parts


def _sentence(entries: list[Entry], before: list[str], after: list[str]) -> Sentence:
    if not (before or after):
        return spaced_sentence(entries)
    ids = [match[1] or match[2] for match in map(_SENTENCE_ID.match, before) if match]
    extra = extras.pack({extras.MARKUP_BEFORE: before, extras.MARKUP_AFTER: after})
    return spaced_sentence(entries, ids[-1] if ids else "", extra)


def _blocks(source: Source, broken: bool, mark_tags: MarkTags) -> Iterator[_Block]:
    width = _spaced_width(source)
    tabbed = not width and any("\t" in line for line in source.sample)
    block = _Block()
    markup: list[str] = []
    ended = False
    for number, whole_line in enumerate(source.lines(), 1):
        line = whole_line.strip(_BLANK)
        if not line.strip(_INVISIBLE):
            ended = True
            continue
        if line[0] in "<#" and MARKUP.fullmatch(line):
            ended = ended or bool(_BOUNDARY.match(line))
            markup.append(line)
            continue
        if ended or not block.entries:
            if block.entries:
                block.after = list(takewhile(lambda line: line.startswith("</"), markup))
                del markup[: len(block.after)]
                yield block
            block, markup, ended = _Block(before=markup), [], False
        elif len(block.entries) > limits.SENTENCE_WORDS:
            if broken:
                raise limits.sentence_too_long(source.name, block.entries[0][3])
            # A file without breaks is one block, too large to hold whole.
            *parts, block = _cut(block, source, mark_tags)
            yield from parts

        if "\t" in line:
            form, tag, *further = line.split("\t")
            form, tag = form.rstrip(" "), tag.strip()
            if not tag and len(values := [*filter(None, further)]) == 1 and source.tagged:
                # Two tabs were typed to line the tags up.
                tag, further = values[0].strip(), []
        elif " " in line and (width or (tabbed and "\t" not in whole_line)):
            form, tag, *further = _spaced_columns(source, line, width, number)
        else:
            form, tag, further = line, "", []
        if not tag and source.tagged and (width or tabbed):
            raise source.untagged(form, number)
        extra = ""
        if further or markup:
            further = [column.strip(" ") for column in further]
            extra = extras.pack({extras.FURTHER_COLUMNS: further, extras.MARKUP_BEFORE: markup})
            markup = []
        block.entries.append((form, tag or None, extra, number))
    if block.entries:
        block.after = markup
        yield block


def _spaced_width(source: Source) -> int:
    """The usual number of columns if spaces divide them, or else 0."""
    lines = word_lines(source)
    rows = [split_at_spaces(line) for line in lines if " " in line and "\t" not in line]
    if 2 * len(rows) <= len(lines):
        return 0
    return Counter(map(len, rows)).most_common(1)[0][0]


def _spaced_columns(source: Source, line: str, width: int, number: int) -> list[str]:
    columns = split_at_spaces(line)
    if len(columns) > (width or 2):
        raise source.error(
            gettext_noop("“%(text)s” has too many spaces to tell its word from its tag."),
            gettext_noop("Put a tab between them, or remove the line if it is a title."),
            number,
            text=line,
        )
    if not width and not source.is_plainly_tag(columns[1]):
        raise source.error(
            gettext_noop("“%(text)s” has no tab, unlike the other lines."),
            gettext_noop("A space may have replaced a tab. If the line is a title, remove it."),
            number,
            text=line,
        )
    return [columns[0], columns[1].strip(), *columns[2:]]


def write(sentences: Iterable[Sentence], output: Output) -> Iterator[str]:
    for number, sentence in enumerate(sentences, 1):
        lines = [
            _line(sentence, number, word, output)
            if word.extra or not word.tag or output.lemmas
            else f"{word.form}\t{word.tag}"
            for word in sentence.words
        ]
        # One look at the whole sentence spares most words a look of their own.
        cells = "|".join([f"{word.form}|{word.tag}" for word in sentence.words])
        if " " in cells or "\t" in cells or "\n" in cells or "\r" in cells:
            _check(sentence, number, output)
        extra = extras.unpack(sentence.extra)
        after = extra.get(extras.MARKUP_AFTER, [])
        ending = "\n" if "</s>" in after else "\n\n"
        yield "\n".join([*extra.get(extras.MARKUP_BEFORE, []), *lines, *after]) + ending


def _line(sentence: Sentence, number: int, word: Word, output: Output) -> str:
    extra = extras.unpack(word.extra)
    further = extra.get(extras.FURTHER_COLUMNS, [])
    if output.lemmas and not further:
        further = [" ".join(extras.lemma_in(extra).split()) or "-"]
    line = "\t".join([word.form, word.tag or "", *further])
    if not (word.tag or further):
        if MARKUP.fullmatch(word.form) or not word.form.strip(_INVISIBLE):
            raise output.unwritable(sentence, number, word, BAD_FORM)
        # Without a tab after it, a word with a space would read as a word and its tag.
        line = line if " " in word.form else word.form
    return "\n".join([*extra.get(extras.MARKUP_BEFORE, []), line])


def _check(sentence: Sentence, number: int, output: Output) -> None:
    for word in sentence.words:
        for cell, remedy in ((word.form, BAD_FORM), (word.tag or "", BAD_TAG)):
            if cell != cell.strip(" ") or re.search("[\t\n\r]", cell):
                raise output.unwritable(sentence, number, word, remedy)
