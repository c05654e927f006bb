"""Weights on the encoder's vectors that belong to one word, for words with several tags.

The weights that all words share can tell a verb from a preposition. These learn where a corpus
draws that line for one word.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from taggers.base import Floats
from taggers.crf.hashing import Hashes, Index, Rows
from taggers.crf.table import Table
from taggers.crf.text import Text

_MOST_WORDS = 300
_LABELS_OF_A_WORD = 4
# A word must have had other tags than its usual one this many times.
_FEWEST_EXCEPTIONS = 2
# Most uses are soon tagged right with room to spare, and would cost time but teach nothing.
_SLIGHT_ERROR = 0.1
_ARRAYS = [f"homographs-{name}" for name in ("hashes", "labels", "weights", "squares")]


class Uses(NamedTuple):
    """The tokens that are homographs, and each one's row of weights."""

    tokens: NDArray[np.intp]
    rows: Rows

    @classmethod
    def among(cls, rows: Rows) -> "Uses":
        tokens = np.flatnonzero(rows)
        return cls(tokens, rows[tokens])


class Homographs:
    """Row 0 stands for every other word, and is never used."""

    def __init__(self) -> None:
        self._hold(np.zeros(1, np.uint64), np.zeros((1, 0), np.intp), 0)

    def choose(self, words: Table, width: int) -> None:
        """Takes the words that most often lack their usual label, each with its commonest ones."""
        exceptions = words.cells.sum(1) - words.cells.max(1)
        chosen = np.argsort(-exceptions, kind="stable")[:_MOST_WORDS]
        chosen = np.append(0, chosen[exceptions[chosen] >= _FEWEST_EXCEPTIONS])
        labels = np.argsort(-words.cells[chosen], kind="stable")[:, :_LABELS_OF_A_WORD]
        self._hold(words.index.hashes[chosen], labels, width)

    def rows(self, text: Text) -> Rows:
        return self._index.find(text.words).take(text.types)

    def add_scores(self, scores: Floats, uses: Uses, vectors: Floats) -> None:
        if len(uses.tokens):
            products = self.weights[uses.rows] @ vectors[uses.tokens, :, None]
            scores[self._cells(uses)] += products[..., 0]

    def learn(self, errors: Floats, uses: Uses, vectors: Floats, rate: float) -> None:
        errors = errors[self._cells(uses)]
        telling = np.flatnonzero(np.abs(errors).sum(1) > _SLIGHT_ERROR)
        if not len(telling):
            return
        rows, which = np.unique(uses.rows[telling], return_inverse=True)
        spread = np.zeros((len(rows), errors.shape[1], len(which)), np.float32)
        spread[which, :, np.arange(len(which))] = errors[telling]
        gradient = spread.reshape(-1, len(which)) @ vectors[uses.tokens[telling]]
        gradient = gradient.reshape(*spread.shape[:2], -1)
        self.squares[rows] += np.einsum("ijk,ijk->i", gradient, gradient)
        gradient *= (rate / np.sqrt(self.squares[rows] + 1))[:, None, None]
        self.weights[rows] -= gradient

    def pack(self) -> dict[str, NDArray[Any]]:
        arrays = (self._index.hashes, self._labels, self.weights, self.squares)
        return dict(zip(_ARRAYS, arrays, strict=True)) if len(self._index) > 1 else {}

    def unpack(self, arrays: dict[str, NDArray[Any]], labels: int, width: int) -> None:
        if _ARRAYS[0] not in arrays:
            return
        hashes, columns, weights, squares = (arrays[name] for name in _ARRAYS)
        fits = weights.shape == (*columns.shape, width) and len(hashes) == len(columns)
        if not fits or hashes.dtype != np.uint64 or not np.isin(columns, range(labels)).all():
            raise ValueError("the homographs' arrays do not fit")
        self._hold(hashes, columns.astype(np.intp), width)
        self.weights[:], self.squares[:] = weights, squares

    def _hold(self, hashes: Hashes, labels: NDArray[np.intp], width: int) -> None:
        self._index, self._labels = Index(hashes), labels
        self.weights: Floats = np.zeros((*labels.shape, width), np.float32)
        self.squares: Floats = np.zeros(len(labels), np.float32)

    def _cells(self, uses: Uses) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return uses.tokens[:, None], self._labels[uses.rows]
