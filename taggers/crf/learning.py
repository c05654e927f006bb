"""Stochastic gradient descent on the CRF's likelihood, with a margin, dropout and AdaGrad."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from taggers.base import Floats
from taggers.crf.chain import Chain
from taggers.crf.hashing import Rows
from taggers.crf.homographs import Uses
from taggers.crf.vectors import as_floats
from taggers.crf.weights import Weights


class Rates(NamedTuple):
    # Wrong labels get this head start in training, so the right one must win by as much.
    margin: float
    dropout: float
    features: float
    transitions: float
    dense: float

    def hurried(self, factor: float) -> "Rates":
        """For `factor` times fewer passes: longer steps, and less to overcome."""
        longer = factor**0.35
        return Rates(
            margin=self.margin / factor**0.25,
            dropout=self.dropout / factor**0.5,
            features=self.features * longer,
            transitions=self.transitions * longer,
            dense=self.dense * longer,
        )


PLAIN = Rates(margin=6.5, dropout=0.4, features=0.15, transitions=0.7, dense=0)
# Features would learn the gold by heart before the vectors had their say, so they go slower.
WITH_VECTORS = Rates(margin=14, dropout=0.4, features=0.12, transitions=0.7, dense=3.2)

# The share of a gradient that a label passes to one with all the same ancestors and parts.
_KINSHIP = 0.5
# A step costs time for each word of its longest sentence, so long ones are learnt in pieces.
_LONGEST_PIECE = 32
_MASK = 2**20


class Examples(NamedTuple):
    """Sentences ready to learn from. `lengths` has a number for each, and the rest a row a word."""

    lengths: NDArray[Any]
    rows: Rows
    # How much each column of `rows` counts.
    values: Floats
    # Each word's row of `choices`, which says what labels it may have.
    targets: NDArray[np.intp]
    choices: NDArray[np.bool_]
    priors: NDArray[np.int8] | None
    vectors: NDArray[np.int8] | None
    homographs: Rows


class Batch:
    """A few sentences, with a matrix of only the features that they have."""

    def __init__(self, examples: Examples, chain: Chain, scratch: Rows) -> None:
        self.chain = chain
        rows = examples.rows.take(chain.words, 0)
        flat = np.flatnonzero(rows != 0)
        used = rows.ravel().take(flat).astype(np.intp)
        # Finds the distinct rows without sorting: of the places that write to one, one wins.
        places = np.arange(len(used), dtype=np.int32)
        scratch[used] = places
        self.rows = used.take(np.flatnonzero(scratch.take(used) == places))
        scratch[self.rows] = places[: len(self.rows)]
        ends = np.searchsorted(flat, np.arange(0, rows.size + 1, rows.shape[1])).astype(np.int32)
        # In halves, so that they fit in bytes. The mask halves them again.
        self.values = np.tile((2 * examples.values).astype(np.uint8), len(rows)).take(flat)
        self.matrix: Any = csr_array(
            (np.empty(len(used), np.float32), scratch.take(used), ends),
            shape=(len(rows), len(self.rows)),
        )
        self.transposed = self.matrix.T
        self.matrix.data = self.transposed.data = np.empty(0, np.float32)
        self.targets = examples.targets.take(chain.words)
        self.choices = examples.choices
        self.certain = bool((examples.choices.sum(1) == 1).take(self.targets).all())
        self.priors = None if examples.priors is None else examples.priors.take(chain.words, 0)
        self.vectors = None if examples.vectors is None else examples.vectors.take(chain.words, 0)
        self.homographs = Uses.among(examples.homographs.take(chain.words))


class Learner:
    def __init__(self, weights: Weights, rates: Rates, kinship: Floats | None, seed: int) -> None:
        self._weights = weights
        self._rates = rates
        self.random = np.random.default_rng(seed)
        self._sharing = None
        if kinship is not None:
            self._sharing = (1 - _KINSHIP) * np.eye(len(kinship), dtype=np.float32)
            self._sharing += _KINSHIP * kinship

    def batches(self, examples: Examples, words: int) -> Iterator[Batch]:
        """Deals the sentences at random into batches of about so many words."""
        counts = -(-examples.lengths // _LONGEST_PIECE)
        whole, parts = np.repeat(examples.lengths, counts), np.repeat(counts, counts)
        part = np.arange(len(parts)) - np.repeat(np.cumsum(counts) - counts, counts)
        lengths = whole * (part + 1) // parts - whole * part // parts
        starts = np.cumsum(lengths) - lengths
        scratch = np.empty(len(self._weights.features.index), np.int32)
        number = min(len(lengths), max(1, round(len(examples.rows) / words)))
        for chosen in np.array_split(self.random.permutation(len(lengths)), number):
            yield Batch(examples, Chain(starts[chosen], lengths[chosen]), scratch)

    def shuffled(self, batches: list[Batch]) -> list[Batch]:
        return [batches[number] for number in self.random.permutation(len(batches))]

    def step(self, batch: Batch, pace: float) -> None:
        weights = self._weights
        cells = weights.features.cells
        local = cells.take(batch.rows, 0)
        batch.matrix.data = batch.transposed.data = batch.values * self._mask(len(batch.values))
        scores = batch.matrix @ local
        if batch.priors is not None:
            scores += batch.priors
        if batch.vectors is not None:
            vectors = as_floats(batch.vectors)
            scores += weights.score_vectors(vectors, batch.homographs)
        errors, pair_errors = self._errors(batch, scores)

        weights.transition_squares += pair_errors**2
        pair_errors /= np.sqrt(weights.transition_squares + 1)
        weights.transitions -= pace * self._rates.transitions * pair_errors

        if self._sharing is not None:
            errors = errors @ self._sharing
        gradient = batch.transposed @ errors
        squares = weights.feature_squares.take(batch.rows)
        squares += np.einsum("ij,ij->i", gradient, gradient)
        weights.feature_squares[batch.rows] = squares
        # Under AdaGrad's square root, rare features would do what common ones should learn to.
        gradient *= (pace * self._rates.features / np.sqrt(np.sqrt(squares + 0.1)))[:, None]
        local -= gradient
        _as_records(cells)[batch.rows] = _as_records(local)
        # The masked values of every batch together would outweigh the model.
        batch.matrix.data = batch.transposed.data = np.empty(0, np.float32)

        if batch.vectors is not None:
            rate = pace * self._rates.dense
            weights.homographs.learn(errors, batch.homographs, vectors, rate)
            gradient = vectors.T @ errors
            weights.dense_squares += np.vdot(gradient, gradient) / len(gradient)
            gradient *= rate / np.sqrt(weights.dense_squares + 0.001)
            weights.dense -= gradient

    def _errors(self, batch: Batch, scores: Floats) -> tuple[Floats, Floats]:
        """What the model expects, less what the labels say: for words, and for pairs of them."""
        chain, transitions = batch.chain, self._weights.transitions
        allowed = batch.choices.take(batch.targets, 0)
        wanted = allowed.astype(np.float32)
        expected, expected_pairs = chain.expectations(
            scores - self._rates.margin * wanted, transitions
        )
        if batch.certain:
            wanted_pairs = chain.pairs(wanted)
        else:
            wanted, wanted_pairs = chain.expectations(scores, transitions, allowed)
        expected -= wanted
        return expected, expected_pairs - wanted_pairs

    def _mask(self, size: int) -> Floats:
        start = self.random.integers(_MASK - size)
        return _masks(self._rates.dropout)[start : start + size]


@cache
def _masks(dropout: float) -> Floats:
    """Drawing a mask for each step would cost more than the step, so steps take slices of one."""
    kept = np.random.default_rng(0).random(_MASK, np.float32) >= dropout
    return kept * np.float32(0.5 / (1 - dropout))


def _as_records(matrix: Floats) -> NDArray[np.void]:
    """NumPy copies whole rows much faster when it takes each for one item."""
    return matrix.view(f"V{matrix.shape[1] * matrix.itemsize}").ravel()
