"""What the tagger learns, and how it scores a word with it."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taggers.base import Floats
from taggers.crf.features import Features, type_values
from taggers.crf.hashing import Rows
from taggers.crf.homographs import Homographs, Uses
from taggers.crf.table import Table

# Weights are kept as whole numbers of this unit, so that a saved model is small and exact.
UNIT = 1 / 128


class Weights:
    def __init__(self) -> None:
        self.features = Table()
        self.transitions: Floats = np.zeros((0, 0), np.float32)
        self.dense: Floats = np.zeros((0, 0), np.float32)
        self.homographs = Homographs()
        # AdaGrad's sums of squared gradients: what has been corrected often moves slowly.
        self.feature_squares: Floats = np.zeros(1, np.float32)
        self.transition_squares: Floats = np.zeros((0, 0), np.float32)
        self.dense_squares: Floats = np.zeros(1, np.float32)

    def grow(self, labels: int, inputs: int) -> None:
        """Makes room for new labels, and for features added since the last call."""
        self.features.widen(labels)
        self.transitions = _padded(self.transitions, labels, labels)
        self.transition_squares = _padded(self.transition_squares, labels, labels)
        self.dense = _padded(self.dense, inputs, labels)
        self.feature_squares = _padded(self.feature_squares, len(self.features.index))

    def score(self, features: Features, types: NDArray[np.intp]) -> Floats:
        """Sums are made for each type where they can be: there are fewer types than tokens."""
        find = self.features.index.find
        rows = find(features.of_types)
        values = type_values(len(rows))
        of_types = [value * self._sum(rows[values == value]) for value in (values[0], values[-1])]
        scores = self._sum(find(features.of_tokens))
        scores += np.add(*of_types).take(types, 0)
        beside = zip(features.neighbours, find(features.of_neighbours), strict=True)
        for _, group in groupby(beside, lambda pair: id(pair[0])):
            neighbours, tables = zip(*group, strict=True)
            scores += self._sum(tables).take(neighbours[0], 0)
        return scores

    def score_vectors(self, vectors: Floats, uses: Uses) -> Floats:
        scores: Floats = vectors @ self.dense
        self.homographs.add_scores(scores, uses, vectors)
        return scores

    def _sum(self, rows: Sequence[Rows] | Rows) -> Floats:
        cells = self.features.cells
        total: Floats = cells.take(rows[0], 0)
        part = np.empty_like(total)
        for row in rows[1:]:
            total += cells.take(row, 0, part, "clip")
        return total

    def settle(self, rows: NDArray[Any] | slice) -> None:
        """Rounds these features' weights to what a file can hold."""
        chosen = self.features.cells[rows]
        chosen /= UNIT
        np.rint(chosen, out=chosen)
        chosen *= UNIT
        self.features.cells[rows] = chosen

    def clear(self) -> None:
        tables = (self.features.cells, self.homographs.weights, self.homographs.squares)
        for array in (*tables, *(getattr(self, name) for name in _ARRAYS)):
            array.fill(0)

    def pack(self) -> dict[str, NDArray[Any]]:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return arrays | self.features.pack("features", UNIT) | self.homographs.pack()

    def unpack(self, arrays: dict[str, NDArray[Any]], labels: int, inputs: int) -> None:
        self.features.unpack("features", arrays, labels, UNIT)
        self.homographs.unpack(arrays, labels, inputs)
        self.grow(labels, inputs)
        for name in _ARRAYS:
            setattr(self, name, arrays[name].astype(np.float32).reshape(getattr(self, name).shape))


_ARRAYS = ("transitions", "dense", "feature_squares", "transition_squares", "dense_squares")


def _padded(array: Floats, *shape: int) -> Floats:
    if array.shape == shape:
        return array
    larger = np.zeros(shape, np.float32)
    larger[tuple(map(slice, array.shape))] = array
    return larger
