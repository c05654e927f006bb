"""Running text: raw, or already cut, with a space between all words and a sentence a line."""

import re
from collections.abc import Iterable, Iterator

from annotator.formats import limits
from annotator.formats.output import Output
from annotator.formats.records import Sentence, Word
from annotator.formats.sentences import (
    Entry,
    breaks_mark_sentences,
    cut_at_final_marks,
    spaced_sentence,
)
from annotator.formats.source import Source
from annotator.formats.vertical import split_at_spaces
from annotator.languages.profiles import Language

# Each after its number.
Lines = Iterable[tuple[int, str]]

_SAMPLE_PIECES = 1_000
_SAMPLE_CHARACTERS = 20_000
# A shorter line ends because its writer ended it, and not at an editor's margin.
_SHORTEST_WRAPPED_LINE = 50
# Editors and web pages put these between words. Between digits, one is part of a number.
_NO_BREAK_GAP = re.compile(r"(?<!\d)\N{NO-BREAK SPACE}|\N{NO-BREAK SPACE}(?!\d)")


def read(source: Source) -> Iterator[Sentence]:
    return cut_lines(source, enumerate(source.lines(), 1), source.sample, source.language)


def cut_lines(
    source: Source, lines: Lines, sample: list[str], language: Language
) -> Iterator[Sentence]:
    """`sample` has the first of the lines that are not empty."""
    from annotator.languages.cutting import is_cut

    cut = source.cut
    if cut is None:
        pieces = split_at_spaces(" ".join(sample)[:_SAMPLE_CHARACTERS])[:_SAMPLE_PIECES]
        cut = "spaces" if is_cut(pieces, language) else "raw"
    if cut == "spaces":
        yield from _read_cut(source, lines, sample, language)
        return
    for number, paragraph in _paragraphs(lines):
        yield from raw_sentences(paragraph, language, number)


def raw_sentences(paragraph: str, language: Language, line: int) -> Iterator[Sentence]:
    from annotator.languages.cutting import cut_sentences, has_unspaced_script

    for spans in cut_sentences(paragraph, language):
        first = spans[0][0]
        text = paragraph[first : spans[-1][1]]
        words = [
            Word(paragraph[start:end], None, start - first, end - first, "", line)
            for start, end in spans
        ]
        yield Sentence(text, words, machine_cut=has_unspaced_script(text))


def _read_cut(
    source: Source, lines: Lines, sample: list[str], language: Language
) -> Iterator[Sentence]:
    words = sum(len(line.split()) for line in sample)
    broken = len(sample) > 1 and breaks_mark_sentences(words, len(sample))
    for number, line in lines:
        if not source.cut and "\N{NO-BREAK SPACE}" in line:
            line = _NO_BREAK_GAP.sub(" ", line)
        entries: list[Entry] = [
            (form, None, "", number) for form in split_at_spaces(line) if not form.isspace()
        ]
        if not broken:
            yield from map(spaced_sentence, cut_at_final_marks(entries, language, source.name))
        elif entries:
            yield spaced_sentence(entries)


def _paragraphs(numbered: Lines) -> Iterator[tuple[int, str]]:
    """Each line, joined to those that carry on its sentence in lower case."""
    lines: list[str] = []
    first = 1
    for number, line in numbered:
        line = line.strip()
        wrapped = lines and len(lines[-1]) >= _SHORTEST_WRAPPED_LINE and line[:1].islower()
        if lines and (not wrapped or len(lines) > limits.SENTENCE_WORDS):
            yield first, " ".join(lines)
            lines, first = [], number
        lines.append(line)
    yield first, " ".join(lines)


def write(sentences: Iterable[Sentence], output: Output) -> Iterator[str]:
    for sentence in sentences:
        yield re.sub("[\r\n]+", " ", sentence.text) + "\n"
