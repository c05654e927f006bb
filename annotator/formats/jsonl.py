"""JSON Lines: an object for each sentence, with its words and tags as lists."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from annotator.formats import extras
from annotator.formats.errors import gettext_noop
from annotator.formats.output import Output
from annotator.formats.records import Sentence, Word
from annotator.formats.sentences import Entry, sentence_in
from annotator.formats.source import Source
from annotator.formats.text import raw_sentences

_WORD_KEYS = ("words", "tokens", "forms")
_TAG_KEYS = ("tags", "pos_tags", "pos", "xpos", "upos", "labels")
# The group has those that can be neither stored nor written.
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(u0000|ud[89a-f])|.)", re.IGNORECASE)


def parse(source: Source, text: str, line: int = 0) -> Any:
    """The value of one line of the file, or with no `line`, of all of it."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise source.error(
            gettext_noop("This is not valid JSON."),
            gettext_noop("Check its brackets, commas and quotation marks."),
            line or getattr(error, "lineno", 0),
        ) from error
    if "\\u" in text and any(escape[1] for escape in _ESCAPE.finditer(text)):
        raise source.error(
            gettext_noop("An escape here stands for a NUL or for half a character."),
            gettext_noop("Remove it."),
            line,
        )
    return value


def read(source: Source) -> Iterator[Sentence]:
    for number, record in _records(source):
        record = record if isinstance(record, dict) else {}
        text = record.pop("text", None) or ""
        word_key = next((key for key in _WORD_KEYS if key in record), None)
        if not isinstance(text, str) or not (word_key or text):
            raise source.error(
                gettext_noop("This is not an object with “words” or “text”."),
                gettext_noop("Give each sentence a list of “words” and a list of “tags”."),
                number,
            )
        if not word_key:
            for paragraph in text.splitlines():
                for sentence in raw_sentences(paragraph, source.language, number):
                    if source.tagged:
                        raise source.untagged(sentence.words[0].form, number)
                    yield sentence
        elif entries := _entries(source, record, word_key, number):
            label = str(record.pop("id")) if isinstance(record.get("id"), str | int) else ""
            spans = record.pop("spans") if _are_spans(record.get("spans"), entries, text) else None
            extra = extras.pack({extras.NAMED: record})
            if spans:
                words = [
                    Word(form, tag, span and span[0], span and span[1], kept, number)
                    for (form, tag, kept, _), span in zip(entries, spans, strict=True)
                ]
                yield Sentence(text, words, label, extra)
            else:
                yield sentence_in(text, entries, label, extra)


def _records(source: Source) -> Iterator[tuple[int, Any]]:
    if source.head.startswith("["):
        # One JSON list, whose items have no lines of their own.
        yield from ((0, record) for record in parse(source, "".join(source.pieces())))
        return
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            yield number, parse(source, line.strip(), number)


def _entries(source: Source, record: dict[str, Any], word_key: str, line: int) -> list[Entry]:
    tag_keys = [source.column] if source.column in record else _TAG_KEYS
    tag_key = next((key for key in tag_keys if key in record), "tags")
    forms = record.pop(word_key)
    count = len(forms) if isinstance(forms, list) else 0
    tags, lemmas = record.pop(tag_key, None), record.pop("lemmas", None)
    tags = None if source.tagged is False else tags
    for key, values in ((word_key, forms), (tag_key, tags), ("lemmas", lemmas)):
        if key == word_key:
            fits = _are_strings(values, count) and all(forms)
        else:
            fits = values is None or _are_strings(values, count)
        if not fits:
            raise source.error(
                gettext_noop("“%(key)s” is not a list with one string for each word."),
                gettext_noop("Check its length, and give tags by their codes, not by numbers."),
                line,
                key=key,
            )
    if source.tagged and count and tags is None:
        raise source.untagged(forms[0], line)
    blank = [None] * count
    return [
        (
            form,
            (tag or "").strip() or None,
            extras.pack({extras.LEMMA: lemma}) if lemma else "",
            line,
        )
        for form, tag, lemma in zip(forms, tags or blank, lemmas or blank, strict=True)
    ]


def _are_strings(values: object, count: int) -> bool:
    return (
        isinstance(values, list)
        and len(values) == count
        and set(map(type, values)) <= {str, type(None)}
    )


def _are_spans(spans: Any, entries: list[Entry], text: str) -> bool:
    if not isinstance(spans, list) or len(spans) != len(entries):
        return False
    end = 0
    for span, (form, *_) in zip(spans, entries, strict=True):
        match span:
            case None:
                continue
            case [int(start), int(stop)] if end <= start and stop - start == len(form):
                if text[start:stop] == form:
                    end = stop
                    continue
        return False
    return bool(text)


def write(sentences: Iterable[Sentence], output: Output) -> Iterator[str]:
    for sentence in sentences:
        words = sentence.words
        record: dict[str, object] = {"id": sentence.label} if sentence.label else {}
        record |= {
            "text": sentence.text,
            "words": [word.form for word in words],
            "tags": [word.tag for word in words],
        }
        if any(lemmas := [extras.lemma_of(word) or None for word in words]):
            record["lemmas"] = lemmas
        # Where the words are the text, a reader finds their places for itself.
        if any(word.start is None for word in words):
            record["spans"] = [
                None if word.start is None else [word.start, word.end] for word in words
            ]
        for key, value in extras.unpack(sentence.extra).get(extras.NAMED, {}).items():
            record.setdefault(key, value)
        yield json.dumps(record, ensure_ascii=False) + "\n"
