"""What an import is given, and what a first reading finds in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from django.utils.translation import gettext_lazy as _

from annotator.formats.content import Content
from annotator.formats.records import Columns

KINDS = {
    "text": _("Text to be tagged. Any tags in the files are left out."),
    "gold": _("Gold: their tags have been checked by a person."),
    "pretags": _("Pre-tagged text: their tags are shown as suggestions, to be corrected."),
    "lexicon": _("A lexicon: a word a line, with the tags it may have, to help the tagger."),
}
# Beside the formats of a corpus, a file may be one of TreeTagger's two lists.
LEXICON, OPEN_CLASSES = "lexicon", "open-classes"


class Upload(NamedTuple):
    name: str
    # Called whenever the file is needed. A file that it opens is closed after use.
    open: Callable[[], Content]


class Options(NamedTuple):
    as_gold: bool
    # Empty: recognise it.
    format: str = ""
    # Add every unknown tag that `tag_map` does not name.
    add_tags: bool = False
    # Import a file even though the project has it already.
    again: bool = False
    as_pretags: bool = False
    as_lexicon: bool = False
    # Leave out the files that the project has already.
    skip_repeats: bool = False
    # For a code in the files: a code of the project, itself to add it, or None for no tag.
    tag_map: Mapping[str, str | None] = {}
    # The next four are those of annotator.formats.reading.
    column: Literal["upos", "xpos"] | None = None
    columns: Columns | None = None
    cut: Literal["spaces", "raw"] | None = None
    font: str | None = None
    # The new documents' title, source and so on, by name.
    details: Mapping[str, str] = {}

    @classmethod
    def of_kind(cls, kind: str, **others: Any) -> Self:
        pretags, lexicon = kind == "pretags", kind == "lexicon"
        return cls(as_gold=kind == "gold", as_pretags=pretags, as_lexicon=lexicon, **others)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        options = cls(**values)
        return options._replace(columns=options.columns and Columns(*options.columns))

    @property
    def kind(self) -> str:
        flags = {"gold": self.as_gold, "pretags": self.as_pretags, "lexicon": self.as_lexicon}
        return next((kind for kind, chosen in flags.items() if chosen), "text")


@dataclass
class File:
    name: str
    format: str = ""
    sentences: int = 0
    words: int = 0
    # Of its words, so that a copy that was saved in another way has the same.
    digest: str = ""
    # Of its first letters. Empty if it has none.
    script: str = ""

    @property
    def is_document(self) -> bool:
        return self.format not in (LEXICON, OPEN_CLASSES)


@dataclass
class TagUse:
    """Where a tag first occurs, and how often in all."""

    file: str
    line: int
    form: str
    count: int = 0
    # The universal tag that the files most often give its words.
    upos: str = ""


@dataclass
class Survey:
    files: list[File] = field(default_factory=list)
    tags: dict[str, TagUse] = field(default_factory=dict)
    # The first sentences, as forms with their tags.
    first: list[list[tuple[str, str | None]]] = field(default_factory=list)
    # The top of the first table, with the numbers of its rows.
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    # Enough text to tell its script.
    sample: str = ""
    notices: list[str] = field(default_factory=list)
    # What stopped the reading, in the last of the files.
    fault: str = ""

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        files = [File(**file) for file in values["files"]]
        tags = {code: TagUse(**use) for code, use in values["tags"].items()}
        return cls(**{**values, "files": files, "tags": tags})

    @property
    def words(self) -> int:
        return sum(file.words for file in self.files)

    @property
    def sentences(self) -> int:
        return sum(file.sentences for file in self.files)
