"""A file being read, with all that its reader was told about it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Literal

from annotator.formats import archives, decoding, docx, limits
from annotator.formats.content import Content, as_file, size_of
from annotator.formats.errors import FormatError, gettext_noop
from annotator.formats.records import Columns
from annotator.languages.legacy_fonts import LegacyFont
from annotator.languages.profiles import Language, language_for, script_of

_SAMPLE_LINES = 1_000
_SAMPLE_CHARACTERS = 100_000
# `NN`, `Ncsmn` and `$.` can be tags in any tag set; only the first is unlikely to be a word.
_TAG_SHAPE = re.compile(r"[A-Z][A-Z0-9$]*(?:[-_+./:|][\w$]+)*|[A-Z]{2}[!-~]*")
_PUNCTUATION_TAG = re.compile(r"[!-/:-@\[-`{-~]{1,3}|-[A-Z]+-")


@dataclass(frozen=True)
class Source:
    data: Content
    name: str
    tagged: bool | None = None
    given_language: Language | None = None
    known_tags: frozenset[str] = frozenset()
    column: Literal["upos", "xpos"] | None = None
    columns: Columns | None = None
    cut: Literal["spaces", "raw"] | None = None
    notify: Callable[[str], None] | None = None
    translate: Callable[[str], str] = str
    font: LegacyFont | None = None

    def __post_init__(self) -> None:
        limits.check_file_size(size_of(self.data), self.name)

    @cached_property
    def is_zip(self) -> bool:
        return archives.is_zip(self.data)

    @cached_property
    def _encoding(self) -> str:
        if as_file(self.data).read(5) == b"%PDF-":
            raise self.error(
                gettext_noop("Tagloop cannot read a PDF."),
                gettext_noop("Open it, copy its text, and paste that in its place."),
            )
        code_page = self.given_language.code_page if self.given_language else ""
        encoding = decoding.encoding_of(self.data, code_page)
        if encoding == code_page:
            self.notice(
                gettext_noop("%(file)s is not UTF-8, and was read in the code page %(name)s."),
                name=code_page,
            )
        return encoding

    def pieces(self) -> Iterator[str]:
        """The text, cut anywhere, with LF at the ends of its lines."""
        if self.is_zip:
            return docx.pieces(self.data, self.name)
        return decoding.decoded(self.data, self._encoding, self.name)

    def chunks(self) -> Iterator[str]:
        """The text, some whole lines at a time. Each chunk lacks its last line's LF."""
        number, rest = 1, ""
        for piece in self.pieces():
            text = rest + piece
            if len(first := text.partition("\n")[0]) > limits.LINE_CHARACTERS:
                raise limits.too_long(self.name, number, first, limits.LINE_CHARACTERS)
            chunk, ended, rest = text.rpartition("\n")
            if ended:
                number += piece.count("\n")
                yield chunk
        if rest:
            yield rest

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(chunk.split("\n") for chunk in self.chunks())

    @cached_property
    def head(self) -> str:
        """The start of the text, from its first character that is not a space."""
        text = ""
        for piece in self.pieces():
            text += piece if text else piece.lstrip()
            if len(text) >= _SAMPLE_CHARACTERS:
                break
        return text[:_SAMPLE_CHARACTERS]

    @cached_property
    def language(self) -> Language:
        return self.language_of(self.head)

    def language_of(self, text: str) -> Language:
        return self.given_language or language_for("und", script_of(text))

    @cached_property
    def sample(self) -> list[str]:
        """The first lines that are not empty, without the spaces round them."""
        lines = self.head.split("\n")
        return list(islice((line.strip(" \t") for line in lines if line.strip()), _SAMPLE_LINES))

    def is_plainly_tag(self, text: str) -> bool:
        return text in self.known_tags or bool(_TAG_SHAPE.fullmatch(text))

    def are_tags(self, texts: list[str]) -> bool:
        """Whether these look like a column of tags: capitals, or a few values many times over."""
        if len(texts) >= 20 and len(set(texts)) <= len(texts) / 3:
            return not any(map(str.isdigit, texts[:20]))
        lettered = [text for text in texts if not _PUNCTUATION_TAG.fullmatch(text)]
        return sum(map(self.is_plainly_tag, lettered)) > 0.6 * len(lettered)

    def notice(self, template: str, **values: object) -> None:
        if self.notify:
            self.notify(self.translate(template) % (values | {"file": self.name}))

    def error(self, cause: str, remedy: str, /, line: int = 0, **values: object) -> FormatError:
        return FormatError(cause, remedy, self.name, line, **values)

    def empty(self) -> FormatError:
        return self.error(
            gettext_noop("The file has no words."), gettext_noop("Check that it is the right file.")
        )

    def untagged(self, form: str, line: int) -> FormatError:
        return self.error(
            gettext_noop("“%(word)s” has no tag."),
            gettext_noop("Give it one, or import the file as text to be tagged."),
            line,
            word=form,
        )
