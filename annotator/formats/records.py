"""What readers make and writers take."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)


class Word(NamedTuple):
    form: str
    tag: str | None = None
    # Code points in the sentence's text. The parts of a multiword token may have none.
    start: int | None = None
    end: int | None = None
    # Whatever else the file held for this word, as JSON that only this package looks into.
    extra: str = ""
    line: int = 0


# From all six values. It spares `Word.__new__`, a third of the time that it takes to read a word.
new_word: Callable[[Iterable[object]], Word] = partial(tuple.__new__, Word)


class Sentence(NamedTuple):
    text: str
    words: list[Word]
    # The id that the file gave it, if any.
    label: str = ""
    extra: str = ""
    # A dictionary guessed its words, in a script without spaces. A segmenter may cut it again.
    machine_cut: bool = False


class Universal(NamedTuple):
    """What a tag is in Universal Dependencies, such as `NOUN` and `Case=Dat|Number=Sing`."""

    upos: str = ""
    features: str = ""


class Columns(NamedTuple):
    """Where a table has each thing: a column's heading, or its number from 1."""

    word: str | int
    tag: str | int | None = None
    lemma: str | int | None = None
    sentence: str | int | None = None
    # The number of the row of headings: 0 for none, None to have it found.
    header_row: int | None = None
