"""Makes probabilities mean what they say, from how the tagger did on words it had not learnt."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from taggers.base import Floats

# A word is new, rare or common by its uses in training, and each kind is adjusted by itself.
_KINDS = np.array([1, 5])
# Past guesses are counted by the logarithm of their odds, to the nearest of these.
_STEP = 0.25
_LOG_ODDS = np.arange(-5, 14, _STEP)
_SLOPES, _SHIFTS = (
    grid.ravel() for grid in np.meshgrid(np.geomspace(0.1, 2.5, 36), np.linspace(-2, 2, 33))
)
# How far each line is from the usual one for each kind. New words need much the same shift in
# every corpus, and are where a little gold misleads most. The odds of rare words are too low.
_USUAL_SHIFTS, _FIRMNESS = np.array([[0.2], [1], [0]]), np.array([[20], [8], [1.3]])
_DISTANCES = 13 * np.log(_SLOPES / 0.8) ** 2 + _FIRMNESS * (_SHIFTS - _USUAL_SHIFTS) ** 2
# What it costs before any evidence. That levels off, so that noisy gold can move a line far.
_PRIOR = 3 * np.log1p(_DISTANCES)
# Evidence fades by a factor of e over this many words, since the tagger itself moves on.
_MEMORY = 6000
_MORE_ERRORS = 1.1
_TINY = np.float32(1e-12)


class Calibration:
    """Platt scaling of the first choice's odds. The other labels share the rest, in their order."""

    def __init__(self) -> None:
        # By kind of word, by wrong or right, and by odds.
        self.counts = np.zeros((len(_KINDS) + 1, 2, len(_LOG_ODDS)))

    def observe(self, marginals: Floats, uses: Floats, right: NDArray[np.bool_]) -> None:
        """Notes, for each of some words, whether its likeliest label was right."""
        _, _, log_odds = _first_and_rest(marginals)
        steps = np.rint((log_odds - _LOG_ODDS[0]) / _STEP).astype(int)
        self.counts *= np.exp(-len(right) / _MEMORY)
        np.add.at(self.counts, (_kinds(uses), right.astype(int), steps), 1)

    def allow_for_new_text(self) -> None:
        """Held-out gold is nearer to the rest of the gold than the next batch will be."""
        self.counts[:, 0] *= _MORE_ERRORS

    def apply(self, marginals: Floats, uses: Floats) -> Floats:
        slopes, shifts = self._lines().astype(np.float32).take(_kinds(uses), 1)
        first, rest, log_odds = _first_and_rest(marginals)
        possible = rest > 0
        # A slope above 1 would make the runner-up so likely that it overtook the first.
        np.exp(np.log(np.maximum(rest, _TINY)) * np.minimum(slopes, 1)[:, None], out=rest)
        rest *= possible
        total = np.einsum("ij->i", rest)
        second = rest[first[0], rest.argmax(1)]
        weight = np.maximum(total * np.exp(slopes * log_odds + shifts), second * np.float32(1.001))
        rest[first] = weight = np.where(total > 0, weight, 1)
        rest /= (total + weight)[:, None]
        return rest

    def _lines(self) -> NDArray[np.float64]:
        """Each kind's slope and shift: their means over a grid, weighted by how well they fit."""
        losses = self.counts.reshape(len(self.counts), -1) @ _losses() + _PRIOR
        belief = np.exp(np.maximum(losses.min(1, keepdims=True) - losses, -50))
        lines: NDArray[np.float64] = np.array([belief @ _SLOPES, belief @ _SHIFTS]) / belief.sum(1)
        return lines


@cache
def _losses() -> NDArray[np.float64]:
    """What a wrong guess, and then a right one, at each odds costs under each line."""
    adjusted = _LOG_ODDS[:, None] * _SLOPES + _SHIFTS
    wrong = np.log1p(np.exp(adjusted))
    return np.vstack([wrong, wrong - adjusted])


def _kinds(uses: Floats) -> NDArray[np.intp]:
    return np.searchsorted(_KINDS, uses, "right")


def _first_and_rest(
    marginals: Floats,
) -> tuple[tuple[NDArray[np.intp], NDArray[np.intp]], Floats, Floats]:
    first = np.arange(len(marginals)), marginals.argmax(1)
    rest = marginals.copy()
    rest[first] = 0
    log_odds = np.log(marginals[first] / (np.einsum("ij->i", rest) + _TINY))
    return first, rest, np.clip(log_odds, float(_LOG_ODDS[0]), float(_LOG_ODDS[-1]))
