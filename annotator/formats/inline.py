"""A sentence a line, of word/TAG, word|TAG or word_TAG."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from annotator.formats import limits
from annotator.formats.errors import gettext_noop
from annotator.formats.output import BAD_FORM, BAD_TAG, NO_TAG, Output
from annotator.formats.records import Sentence
from annotator.formats.sentences import (
    Entry,
    breaks_mark_sentences,
    cut_at_final_marks,
    spaced_sentence,
)
from annotator.formats.source import Source
from annotator.formats.vertical import split_at_spaces

SEPARATORS = ("/", "|", "_")
_SAMPLE_PIECES = 2_000
# So many lines are sentences, however long they are.
_MANY_LINES = 1_000
# After a tag, a no-break space is a space between words. Elsewhere it is part of a word.
_NO_BREAK_GAP = re.compile(r"([/|_][A-Z][A-Z$_]{0,30})\N{NO-BREAK SPACE}+")


def separator_of(source: Source) -> str | None:
    """The character that joins most words to a tag, if one does."""
    pieces = _sample(source)
    counts = {}
    for separator in SEPARATORS:
        tags = [
            piece[at + 1 :]
            for piece in pieces
            if (at := piece.rfind(separator, 1, len(piece) - 1)) > 0
        ]
        if 2 * len(tags) >= len(pieces) and (
            source.are_tags(tags) or (separator != "_" and _could_be_tags(source, tags, pieces))
        ):
            counts[separator] = len(tags)
    return max(counts, key=counts.__getitem__, default=None)


def _could_be_tags(source: Source, tags: list[str], pieces: list[str]) -> bool:
    """Tags in lower case or in another script, in a file too short for them to repeat."""
    every_word = len(tags) == len(pieces) and (source.tagged or len(tags) > 1)
    return bool(every_word) and not any(tag[0].isdigit() for tag in tags)


def _sample(source: Source) -> list[str]:
    return split_at_spaces(" ".join(source.sample))[:_SAMPLE_PIECES]


def read(source: Source) -> Iterator[Sentence]:
    separator = separator_of(source) or "/"
    spaces = [line.count(" ") for line in islice(source.lines(), _MANY_LINES)]
    broken = len(spaces) == _MANY_LINES or breaks_mark_sentences(sum(spaces), len(spaces) + 1)
    cutter = _Cutter(source, separator)
    for number, line in enumerate(source.lines(), 1):
        if "\N{NO-BREAK SPACE}" in line:
            line = _NO_BREAK_GAP.sub(r"\1 ", line) if line.strip() else ""
        entries: list[Entry] = []
        for piece in split_at_spaces(line):
            form, _, tag = piece.rpartition(separator)
            if not (form and tag) or separator in form:
                form, tag = cutter.cut(piece, number)
            entries.append((form, tag, "", number))
        if not broken:
            yield from map(
                spaced_sentence, cut_at_final_marks(entries, source.language, source.name)
            )
        elif entries:
            yield spaced_sentence(entries)


class _Cutter:
    """Finds the tag of a piece that has the separator more than once, or not at all."""

    def __init__(self, source: Source, separator: str) -> None:
        self.source = source
        self.separator = separator
        pieces = (piece.split(separator) for piece in _sample(source))
        self.plain_tags = {parts[1] for parts in pieces if len(parts) == 2}

    def cut(self, piece: str, line: int) -> tuple[str, str]:
        separator = self.separator
        at = _known_cut(piece, separator, self.source.known_tags)
        if not at:
            at = piece.rfind(separator, 1, len(piece) - 1)
            if at < 0:
                raise self.source.error(
                    gettext_noop("“%(text)s” is not a word and a tag joined by %(separator)s."),
                    gettext_noop("Give it a tag, or remove the space if it is part of a word."),
                    line,
                    text=piece,
                    separator=separator,
                )
            while separator == "_" and (earlier := self._compound_cut(piece, at)):
                at = earlier
        return piece[:at], piece[at + 1 :]

    def _compound_cut(self, piece: str, at: int) -> int:
        """Tells `mabilis_JJ_CC` from `Windows_XP_NN`, by the tags of the file's other words."""
        earlier = piece.rfind("_", 1, at)
        part, tag = piece[earlier + 1 : at], piece[at + 1 :]
        if (
            earlier < 0
            or len(tag) > limits.TAG_CHARACTERS
            or not (part.isascii() and part.isupper())
        ):
            return 0
        in_word = piece[earlier - 1].isascii() and part not in self.plain_tags
        return 0 if in_word and tag in self.plain_tags else earlier


def _known_cut(piece: str, separator: str, tags: Collection[str]) -> int:
    """The separator before the longest known tag, or 0."""
    at = piece.find(separator, max(1, len(piece) - limits.TAG_CHARACTERS - 1))
    while at > 0 and piece[at + 1 :] not in tags:
        at = piece.find(separator, at + 1)
    return max(at, 0)


def write(sentences: Iterable[Sentence], output: Output) -> Iterator[str]:
    separator = output.separator
    for number, sentence in enumerate(sentences, 1):
        words = sentence.words
        line = " ".join([f"{word.form}{separator}{word.tag}" for word in words if word.tag])
        if (
            line.count(separator) != len(words)
            or line.count(" ") != len(words) - 1
            or any(char in line for char in "\t\n\r\N{NO-BREAK SPACE}")
            or not all([word.tag for word in words])  # noqa: C419
        ):
            _check(sentence, number, output)
        yield line + "\n"


def _check(sentence: Sentence, number: int, output: Output) -> None:
    for word in sentence.words:
        if not word.tag:
            raise output.unwritable(sentence, number, word, NO_TAG)
        if len(word.tag.split()) != 1:
            raise output.unwritable(sentence, number, word, BAD_TAG)
        cut = _known_cut(f"{word.form}{output.separator}{word.tag}", output.separator, output.tags)
        if 0 < cut < len(word.form) or re.search("[ \t\n\r]", word.form):
            raise output.unwritable(sentence, number, word, BAD_FORM)
        if _NO_BREAK_GAP.search(word.form):
            raise output.unwritable(sentence, number, word, BAD_FORM)
