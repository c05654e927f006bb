"""Which of the finer tags a word probably has, given its coarser one.

A log-linear model that is small enough to be fitted for each page. It starts from the language's
suffix rules. Tags that share a factor's value share weights, so that a few datives teach the dative
of every gender.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from taggers.folding import fold

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PENALTY = 0.3
STEPS = 20
STEP_SIZE = 0.5
LONGEST_SUFFIX = 5
LONGEST_PREFIX = 3

Floats = NDArray[np.float32]


class Choice(NamedTuple):
    # Its own name, and whatever it shares with other choices.
    traits: Sequence[str]
    # Universal features, such as `Case=Dat|Number=Plur`.
    features: str = ""
    # By ending, the features that it signals in this kind of word. The longest ending wins.
    endings: Mapping[str, str] = {}


class Use(NamedTuple):
    key: str
    # The key and the tag of the word before, and then of the word after. Empty for a word type.
    context: Sequence[str] = ()


class Lesson(NamedTuple):
    use: Use
    choice: int
    weight: float = 1


def uses_in(words: Sequence[tuple[str, str]]) -> list[Use]:
    """From the key and the tag of each word of a sentence."""
    padded = [("", ""), *words, ("", "")]
    return [Use(key, (*padded[at], *padded[at + 2])) for at, (key, _tag) in enumerate(words)]


def rank(
    choices: Sequence[Choice], lessons: Sequence[Lesson], uses: Sequence[Use]
) -> list[list[float]]:
    """For each use, the probability of each choice."""
    if not uses:
        return []
    everything = [*(lesson.use for lesson in lessons), *uses]
    scores = _rule_scores(choices, [use.key for use in everything])
    if taught := len(lessons):
        clues = _indicators(map(_clues, everything), taught)
        traits = _indicators((choice.traits for choice in choices), len(choices)).toarray()
        scores += clues @ _fit(lessons, clues[:taught], traits, scores[:taught]) @ traits.T
    return list(_softmax(scores[taught:]).tolist())


def _fit(lessons: Sequence[Lesson], clues: "csr_array", traits: Floats, rules: Floats) -> Floats:
    """A weight for each clue and trait, by AdaGrad. SciPy's optimisers take five times as long."""
    importance = np.array([[lesson.weight] for lesson in lessons], np.float32)
    truth = np.eye(len(traits), dtype=np.float32)[[lesson.choice for lesson in lessons]]
    weights = np.zeros((clues.shape[1], traits.shape[1]), np.float32)
    squares, by_clue = np.ones_like(weights), clues.T.tocsr()
    for _step in range(STEPS):
        errors = (_softmax(rules + clues @ weights @ traits.T) - truth) * importance
        slope = by_clue @ (errors @ traits) + PENALTY * weights
        squares += slope * slope
        weights -= STEP_SIZE * slope / np.sqrt(squares)
    return weights


def _softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _clues(use: Use) -> list[str]:
    key = use.key
    return [
        "",
        f"word {key}",
        *(f"suffix {key[-n:]}" for n in range(1, min(LONGEST_SUFFIX, len(key)) + 1)),
        *(f"prefix {key[:n]}" for n in range(2, min(LONGEST_PREFIX, len(key)) + 1)),
        *(f"{place} {text}" for place, text in enumerate(use.context)),
    ]


def _indicators(rows: Iterable[Sequence[str]], taught: int) -> "csr_array":
    """A column for each name in the first `taught` rows."""
    # SciPy takes a while to load, and most runs of the site never come here.
    from scipy.sparse import csr_array

    columns: dict[str, int] = {}
    indices: list[int] = []
    starts = [0]
    for number, row in enumerate(rows):
        known = row if number < taught else filter(columns.__contains__, row)
        indices += [columns.setdefault(name, len(columns)) for name in known]
        starts.append(len(indices))
    ones = np.ones(len(indices), np.float32)
    return csr_array((ones, indices, starts), shape=(len(starts) - 1, len(columns)))


def _rule_scores(choices: Sequence[Choice], keys: Sequence[str]) -> Floats:
    """A point for each feature on which a choice agrees with the ending, and one off for others."""
    scores = np.zeros((len(keys), len(choices)), np.float32)
    by_endings = defaultdict(list)
    for column, choice in enumerate(choices):
        by_endings[tuple(choice.endings.items())].append(column)
    for endings, columns in by_endings.items():
        features = [feature_values(choices[column].features) for column in columns]
        rules = {fold(ending): feature_values(signal) for ending, signal in [("", ""), *endings]}
        points = np.array([[_agreement(rule, had) for had in features] for rule in rules.values()])
        places = {ending: place for place, ending in enumerate(rules)}
        longest = [
            next(places[key[n:]] for n in range(len(key) + 1) if key[n:] in places) for key in keys
        ]
        scores[:, columns] = points[longest]
    return scores


def _agreement(wanted: Mapping[str, set[str]], had: Mapping[str, set[str]]) -> int:
    return sum(1 if wanted[name] & had[name] else -1 for name in wanted if name in had)


def feature_values(features: str) -> dict[str, set[str]]:
    pairs = (item.partition("=") for item in features.split("|") if item)
    return {name: set(values.split(",")) for name, _equals, values in pairs}
