"""Lexicons and word lists, and the three files on which TreeTagger trains."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from annotator.formats import extras, limits, vertical
from annotator.formats.archives import zipped
from annotator.formats.content import Content
from annotator.formats.output import BAD_FORM, BAD_TAG, NO_TAG, Output
from annotator.formats.records import Sentence
from annotator.formats.source import Source
from annotator.languages.profiles import Language

LEXICON, OPEN_CLASSES, TAGGED = "lexicon.txt", "open-classes.txt", "tagged.txt"


class LexiconEntry(NamedTuple):
    form: str
    # Each tag that it can have, and its lemma with that tag or "". Empty in a bare word list.
    tags: dict[str, str]


def read_lexicon(
    data: Content, name: str, *, language: Language | None = None, known_tags: Collection[str] = ()
) -> list[LexiconEntry]:
    """A word a line, alone or with its tags, each of which may be followed by a lemma."""
    source = Source(data, name, given_language=language, known_tags=frozenset(known_tags))
    entries: dict[str, dict[str, str]] = {}
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        form, *cells = (cell.strip(" ") for cell in line.lstrip(" \t").split("\t"))
        if not cells:
            # Without tabs, the tags begin at the first piece that is plainly one.
            pieces = vertical.split_at_spaces(form)
            plain = (at for at in range(1, len(pieces)) if source.is_plainly_tag(pieces[at]))
            first = next(plain, len(pieces))
            form, cells = " ".join(pieces[:first]), [" ".join(pieces[first:])]
        if len(form) > limits.WORD_CHARACTERS:
            raise limits.too_long(name, number, form, limits.WORD_CHARACTERS)
        tags = entries.setdefault(form, {})
        for cell in filter(None, cells):
            tags |= _tags_in(cell, source)
    if not entries:
        raise source.empty()
    return [LexiconEntry(*entry) for entry in entries.items()]


def _tags_in(cell: str, source: Source) -> dict[str, str]:
    """`NN house`, `NN - VB -` or `NN VB`."""
    pieces = cell.split()
    if len(pieces) > 2 and set(pieces[1::2]) == {"-"}:
        return dict.fromkeys(pieces[::2], "")
    known = source.known_tags
    if all(map(known.__contains__ if known else source.is_plainly_tag, pieces)) and (
        known or len(pieces) != 2
    ):
        return dict.fromkeys(pieces, "")
    lemma = " ".join(pieces[1:])
    return {pieces[0]: "" if lemma == "-" else lemma}


def read_open_classes(data: Content, name: str) -> list[str]:
    source = Source(data, name)
    if not source.head:
        raise source.empty()
    return list(dict.fromkeys(code for line in source.lines() for code in line.split()))


class _Lexicon:
    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()
        self.lemmas: dict[tuple[str, str], str] = {}

    def add(self, sentence: Sentence, number: int, output: Output) -> None:
        for word in sentence.words:
            pair = (word.form, word.tag or "")
            if pair not in self.counts:
                if re.search("[\t\n\r]", word.form):
                    raise output.unwritable(sentence, number, word, BAD_FORM)
                if re.search(r"\s", pair[1]):
                    raise output.unwritable(sentence, number, word, BAD_TAG)
                self.lemmas[pair] = " ".join(extras.lemma_of(word).split()) or "-"
            self.counts[pair] += 1

    def lines(self) -> Iterator[str]:
        cells: defaultdict[str, list[str]] = defaultdict(list)
        for (form, tag), _ in self.counts.most_common():
            cells[form] += [f"{tag} {self.lemmas[form, tag]}"] if tag else []
        for form in sorted(cells):
            yield form + "\t" + "\t".join(cells[form]) + "\n"

    def tags_of_rare_words(self) -> list[str]:
        """Those that unknown words are likely to have."""
        rare = Counter(tag for (_, tag), count in self.counts.items() if count == 1)
        tags = rare or Counter(tag for _, tag in self.counts)
        return [tag for tag, count in tags.items() if count >= tags.total() / 100] or list(tags)


def write_lexicon(sentences: Iterable[Sentence], output: Output) -> Iterator[str]:
    lexicon = _Lexicon()
    for number, sentence in enumerate(sentences, 1):
        lexicon.add(sentence, number, output)
    yield from lexicon.lines()


def write_training_files(sentences: Iterable[Sentence], output: Output) -> Iterator[bytes]:
    lexicon = _Lexicon()

    def tagged() -> Iterator[bytes]:
        for number, sentence in enumerate(sentences, 1):
            if untagged := [word for word in sentence.words if not word.tag]:
                raise output.unwritable(sentence, number, untagged[0], NO_TAG)
            lexicon.add(sentence, number, output)
            yield "".join([f"{word.form}\t{word.tag}\n" for word in sentence.words]).encode()

    def open_classes() -> Iterator[bytes]:
        used = {tag for _, tag in lexicon.counts}
        classes = used.intersection(output.open_classes) or lexicon.tags_of_rare_words()
        yield (" ".join(sorted(classes)) + "\n").encode()

    entries = map(str.encode, lexicon.lines())
    return zipped([(TAGGED, tagged()), (LEXICON, entries), (OPEN_CLASSES, open_classes())])
