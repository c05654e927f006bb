"""The tags that each word has had, and a guess from its spelling at those it may have."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from taggers.base import Floats
from taggers.crf.hashing import Hashes
from taggers.crf.table import Table
from taggers.crf.text import Text
from taggers.labels import Labels

_EVERY_WORD = 1
_AFFIX = 4
# An affix seen in this many words counts as much as the shorter affix within it.
_SMOOTHING = np.float32(3)
# Prefix, suffix and shape partly repeat each other, so each is believed only this far.
_TRUST = np.float32(0.6)
_GUESS_WEIGHT = np.float32(0.5)
_ELSEWHERE_STEPS = 64
# The mean of a word's other uses takes the place of this much of the evidence at hand.
_ELSEWHERE_PULL = 0.85
# Uses that agree make a tag surer than any one of them does, and the more of them the surer.
_AGREEMENT = 0.08
_ELSEWHERE_FLOOR = 0.003

_Change = tuple[Table, NDArray[Any], NDArray[Any], NDArray[Any]]


class Entries(NamedTuple):
    """A row for each type of a text."""

    counts: Floats
    uses: Floats
    listed: Floats
    expected: Floats
    # The likeliest label by spelling alone.
    guessed: NDArray[np.intp]
    # For the longest known word that starts it, and that ends it: its label, and what is left over.
    stems: list[tuple[NDArray[np.intp], Hashes]]


class Lexicon:
    def __init__(self) -> None:
        self.words = Table()
        # An affix counts words, not their uses: new words are more like rare ones than common.
        self.affixes = Table()
        self.listed = Table()
        # For a word that only the untagged text has, the sums of its probabilities there.
        self.elsewhere = Table()

    def tables(self) -> dict[str, Table]:
        return dict(vars(self))

    @property
    def has_list(self) -> bool:
        return len(self.listed.index) > 1

    def count(self, text: Text, labels: NDArray[Any]) -> None:
        """Adds the tokens whose label is certain. Others have the label -1."""
        _apply(self._changes(text, labels, 1), 1)

    @contextmanager
    def without(self, text: Text, labels: NDArray[Any]) -> Iterator[None]:
        """Hides a counted text, so that it looks as new to the lexicon as a batch will."""
        changes = self._changes(text, labels, -1)
        _apply(changes, -1)
        yield
        _apply(changes, 1)

    def list_words(self, words: Mapping[str, Sequence[str]], labels: Labels) -> None:
        """Takes in an imported lexicon, whose tags all have labels."""
        text = Text([list(words)])
        columns = {tag: labels.columns(tag) for tag in set().union(*words.values())}
        pairs = [
            (number, label)
            for number, tags in enumerate(words.values())
            for tag in tags
            for label in columns[tag]
        ]
        types, label = np.array(pairs, np.intp).reshape(-1, 2).T
        rows = self.listed.add(text.words[types])
        self.listed.cells[rows, label] = 1
        _apply([self._affix_change(text, types, label)], 1)

    def look_up(self, text: Text) -> Entries:
        counts, listed = self.words.get(text.words), self.listed.get(text.words)
        uses = np.einsum("ij->i", counts)
        guess = self._guess(text)
        if self.has_list:
            guess *= listed + np.float32(0.02)
        guess *= _GUESS_WEIGHT / np.einsum("ij->i", guess)[:, None]
        expected = (counts + guess) / (uses[:, None] + _GUESS_WEIGHT)
        _, starts, ends = text.cuts
        stems = [self._stem(starts, text.suffixes), self._stem(ends, text.prefixes)]
        return Entries(counts, uses, listed, expected, guess.argmax(1), stems)

    def note_elsewhere(self, text: Text, probabilities: Floats) -> None:
        hashes = text.words[text.types]
        new = self.words.index.find(hashes) == 0
        rows = self.elsewhere.add(hashes[new])
        np.add.at(self.elsewhere.cells, rows, np.rint(probabilities[new] * _ELSEWHERE_STEPS))

    def with_other_uses(self, text: Text, probabilities: Floats) -> Floats:
        """Draws each word that is still new towards the mean of its uses in the untagged text."""
        rows = self.elsewhere.index.find(text.words) * (self.words.index.find(text.words) == 0)
        tokens = np.flatnonzero(rows.take(text.types))
        sums = self.elsewhere.cells[rows[text.types[tokens]]] / _ELSEWHERE_STEPS
        uses = np.maximum(sums.sum(1, keepdims=True), 1)
        # One of those uses is likely the very one at hand, and says nothing new.
        others = (uses - 1) / (uses - 0.5)
        drawn = probabilities[tokens] ** (1 - _ELSEWHERE_PULL * others)
        drawn *= (sums / uses + _ELSEWHERE_FLOOR) ** (
            others * _ELSEWHERE_PULL + _AGREEMENT * np.log(uses)
        )
        probabilities[tokens] = drawn / drawn.sum(1, keepdims=True)
        return probabilities

    def _stem(self, stems: Hashes, rests: Hashes) -> tuple[NDArray[np.intp], Hashes]:
        rows = self.affixes.index.find(stems)
        counts = self.affixes.cells.take(rows[rows != 0], 0)
        labels = np.full(rows.shape, -1)
        labels[rows != 0] = np.where(np.einsum("ij->i", counts) > 0, counts.argmax(1), -1)
        longest = (labels >= 0).argmax(0), np.arange(rows.shape[1])
        return labels[longest], rests[longest] * (labels[longest] >= 0)

    def _guess(self, text: Text) -> Floats:
        rows = self.affixes.index.find(_affixes(text))
        prior = np.maximum(self.affixes.cells[rows[0, 0]], 0) + np.float32(0.01)
        prior /= prior.sum()
        product = np.ones((len(text.words), len(prior)), np.float32)
        for longer_and_longer in np.split(rows[1:], [_AFFIX, 2 * _AFFIX]):
            shares = prior
            for row in longer_and_longer:
                counts = np.maximum(self.affixes.cells.take(row, 0), 0)
                counts += _SMOOTHING * shares
                counts /= np.einsum("ij->i", counts)[:, None]
                shares = counts
            product *= shares / prior + np.float32(1e-6)
        guess: Floats = product**_TRUST * prior
        return guess

    def _changes(self, text: Text, labels: NDArray[Any], sign: int) -> list[_Change]:
        types, labels = text.types[labels >= 0], labels[labels >= 0]
        rows = self.words.add(text.words[types])
        width = self.words.cells.shape[1]
        _, first, uses = np.unique(
            rows.astype(np.int64) * width + labels, return_index=True, return_counts=True
        )
        types, rows, labels = types[first], rows[first], labels[first]
        # Affixes change only where a word gets a tag for the first time, or loses it.
        turning = self.words.cells[rows, labels] == (0 if sign > 0 else uses)
        return [
            (self.words, rows, labels, uses),
            self._affix_change(text, types[turning], labels[turning]),
        ]

    def _affix_change(self, text: Text, types: NDArray[Any], labels: NDArray[Any]) -> _Change:
        rows = self.affixes.add(np.vstack([_affixes(text), text.cuts[0]])[:, types])
        labels = np.broadcast_to(labels, rows.shape)[rows != 0]
        return self.affixes, rows[rows != 0], labels, np.ones(len(labels))


def _affixes(text: Text) -> Hashes:
    every = np.full(len(text.words), _EVERY_WORD, np.uint64)
    return np.vstack([every, text.suffixes[:_AFFIX], text.prefixes[:_AFFIX], text.shapes])


def _apply(changes: list[_Change], sign: int) -> None:
    for table, rows, labels, amounts in changes:
        cells = table.cells
        places = rows.astype(np.intp) * cells.shape[1] + labels
        np.add.at(cells.ravel(), places, (sign * amounts).astype(np.float32))
