"""Brings an encoder's vectors to a common scale."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from taggers.base import Floats
from taggers.errors import TaggerError
from taggers.records import Sentence

# Standardised vectors are held as bytes, in which a standard deviation is this many steps.
_STEPS = 24
# Weights are learnt against the scale, so it stops moving once this many words have set it.
_ENOUGH_WORDS = 3000


class Scaler:
    def __init__(self) -> None:
        # Rows: the number of words, and the sums of their vectors and of their squares.
        self.sums = np.zeros((3, 0))

    @property
    def width(self) -> int:
        return int(self.sums.shape[1])

    def observe(self, sentences: Sequence[Sentence]) -> None:
        if self.width and self.sums[0, 0] >= _ENOUGH_WORDS:
            return
        encoded = [s.vectors for s in sentences if s.vectors is not None and s.forms]
        if not encoded:
            return
        if not self.width:
            self.sums = np.zeros((3, encoded[0].shape[-1]))
        sample = self._stack(encoded[:: 1 + sum(map(len, encoded)) // (2 * _ENOUGH_WORDS)])
        self.sums[0] += len(sample)
        self.sums[1] += sample.sum(0, np.float64)
        self.sums[2] += np.square(sample).sum(0, np.float64)

    def standardise(self, sentences: Sequence[Sentence]) -> NDArray[np.int8] | None:
        """A row for each word. A sentence without vectors gets the average word's: zeros."""
        encoded = [s.vectors for s in sentences if s.vectors is not None]
        if not self.width or not encoded:
            return None
        words, total, squares = self.sums
        mean = total / words
        variance = np.maximum(squares / words - mean**2, 0)
        # A few words say little about each dimension's own spread.
        variance += np.median(variance) * 20 / words + 1e-12
        vectors = self._stack(encoded)
        vectors -= mean.astype(np.float32)
        vectors *= (_STEPS / np.sqrt(variance)).astype(np.float32)
        present = np.repeat(
            [s.vectors is not None for s in sentences], [len(s.forms) for s in sentences]
        )
        steps = np.zeros((len(present), self.width), np.int8)
        steps[present] = np.rint(np.clip(vectors, -127, 127, out=vectors), out=vectors)
        return steps

    def _stack(self, encoded: Sequence[NDArray[np.float16]]) -> Floats:
        if any(vectors.shape[1:] != (self.width,) for vectors in encoded):
            raise TaggerError(
                f"This model takes vectors of {self.width} numbers, and was given others. "
                "Use the encoder that it was trained with, or train it again."
            )
        stacked = np.concatenate(encoded, dtype=np.float32)
        if not np.isfinite(stacked).all():
            raise TaggerError("The encoder gave vectors that are not numbers. Prepare it again.")
        return stacked


def as_floats(standardised: NDArray[np.int8]) -> Floats:
    """A vector's length is then about 1, whatever its width."""
    vectors = standardised.astype(np.float32)
    vectors *= np.float32(1 / (_STEPS * standardised.shape[1] ** 0.5))
    return vectors
