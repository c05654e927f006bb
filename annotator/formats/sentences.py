"""Makes sentences of words, for the formats that give no text or no sentence breaks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from annotator.formats import limits
from annotator.formats.records import Sentence, new_word
from annotator.languages.legacy_fonts import LegacyFont
from annotator.languages.profiles import Language

# A form, its tag, its extra and its line.
Entry = tuple[str, str | None, str, int]
# How often each final mark has had each tag.
MarkTags = dict[str, Counter[str | None]]

# Breaks that lie further apart than this, on average, divide documents and not sentences.
_WORDS_BETWEEN_SENTENCE_BREAKS = 200


def breaks_mark_sentences(words: int, breaks: int) -> bool:
    return words <= breaks * _WORDS_BETWEEN_SENTENCE_BREAKS


def spaced_sentence(entries: Sequence[Entry], label: str = "", extra: str = "") -> Sentence:
    """The sentence whose text is these words with a space between them."""
    words = []
    start = 0
    for form, tag, word_extra, line in entries:
        end = start + len(form)
        words.append(new_word((form, tag, start, end, word_extra, line)))
        start = end + 1
    return Sentence(" ".join([entry[0] for entry in entries]), words, label, extra)


def in_unicode(sentences: Iterator[Sentence], font: LegacyFont | None) -> Iterator[Sentence]:
    """Only their words: tags, headings and markup are in Latin letters, and stay so."""
    if not font:
        return sentences
    convert = cache(font.convert)
    return (
        spaced_sentence(
            [
                (convert(word.form) or word.form, word.tag, word.extra, word.line)
                for word in sentence.words
            ],
            sentence.label,
            sentence.extra,
        )
        for sentence in sentences
    )


def sentence_in(text: str, entries: Sequence[Entry], label: str = "", extra: str = "") -> Sentence:
    """The sentence with this text, or with spaced words if the text does not hold them."""
    starts = locate(text, [entry[0] for entry in entries])
    if starts is None:
        return spaced_sentence(entries, label, extra)
    words = [
        new_word((form, tag, start, start + len(form), word_extra, line))
        for (form, tag, word_extra, line), start in zip(entries, starts, strict=True)
    ]
    return Sentence(text, words, label, extra)


def locate(text: str, forms: Iterable[str]) -> list[int] | None:
    """Where each form starts, or None unless the text is these forms and the gaps between them."""
    starts = []
    end = 0
    for form in forms:
        start = text.find(form, end)
        if start < 0 or (start > end and not _is_gap(text[end:start])):
            return None
        starts.append(start)
        end = start + len(form)
    return starts if _is_gap(text[end:]) else None


def _is_gap(text: str) -> bool:
    return text == " " or not any(char.isprintable() and char != " " for char in text)


def cut_at_final_marks(
    entries: Iterable[Entry], language: Language, name: str, tags_of: MarkTags | None = None
) -> Iterator[list[Entry]]:
    """Cuts after each final mark that bears that mark's usual tag: another is an abbreviation's.

    `tags_of` carries the counts from one part of a file to the next.
    """
    from annotator.languages.cutting import is_closer, is_final

    tags_of = {} if tags_of is None else tags_of
    sentence: list[Entry] = []
    ended = False
    entries = iter(entries)
    while chunk := list(islice(entries, limits.SENTENCE_WORDS)):
        for form, tag, _, _ in chunk:
            if is_final(form, language):
                tags_of.setdefault(form, Counter())[tag] += 1
        usual = {(form, tags.most_common(1)[0][0]) for form, tags in tags_of.items()}
        for entry in chunk:
            form = entry[0]
            if ended and form not in tags_of:
                opens = form in "\"'" and sum(other[0] == form for other in sentence) % 2 == 0
                if opens or not is_closer(form):
                    yield sentence
                    sentence, ended = [], False
            if entry[:2] in usual:
                before = sentence[-1][0] if sentence else ""
                ended = before + form not in language.abbreviations
            sentence.append(entry)
            if len(sentence) > limits.SENTENCE_WORDS:
                raise limits.sentence_too_long(name, sentence[0][3])
    if sentence:
        yield sentence
