"""Ranking the words of a tagged corpus by how likely their tag is to be a mistake."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taggers.base import in_groups
from taggers.catalog import make_tagger
from taggers.folding import fold
from taggers.labels import Labels
from taggers.progress import Progress, no_progress
from taggers.records import NO_RESOURCES, Resources, Sentence

# A context is a word with this many on each side.
_REACH = 2
# Each fold trains a tagger. A large corpus loses little by having fewer.
_FOLDS, _FEWER_FOLDS, _LARGE = 10, 4, 500_000
_WORDS_AT_ONCE = 5_000
# A tagger gives next to nothing to a tag that it has hardly met, right or wrong. So this much,
# over the square of the tag's uses, is added to its probability before ranking.
_BENEFIT_OF_DOUBT = 0.1
# How many times likelier the tagger must find another tag, for that alone to be a reason.
_CONFIDENT = 3
# What the other reasons add to a score, which is minus the logarithm of that probability.
_CONTEXT_WEIGHT = 1.0
_CLOSED_WEIGHT = 1.0


class Evidence(NamedTuple):
    # The probabilities from a tagger that was not trained on the sentence.
    of_tag: float
    of_rival: float
    # The uses of this very context with the word's tag, and with the rival. Both are 0 unless
    # the rival has at least as many.
    context_with_tag: int
    context_with_rival: int
    # The word occurs nowhere else, and its tag is a closed class.
    closed_class: bool

    @property
    def tagger_disagrees(self) -> bool:
        return self.of_rival > _CONFIDENT * self.of_tag


class Suspect(NamedTuple):
    sentence: int
    position: int
    # The tag that it more likely has.
    rival: str
    evidence: Evidence
    score: float


class _Clash(NamedTuple):
    rival: int
    with_tag: int
    with_rival: int


def find_suspects(
    sentences: Sequence[Sentence],
    *,
    resources: Resources = NO_RESOURCES,
    progress: Progress = no_progress,
) -> list[Suspect]:
    """The words that there is a reason to doubt, likeliest mistake first.

    >>> usual = Sentence(["a", "dog"], ["DET", "NOUN"])
    >>> odd = Sentence(["a", "dog"], ["DET", "VERB"])
    >>> [suspect[:3] for suspect in find_suspects([usual] * 9 + [odd])]
    [(9, 1, 'NOUN')]
    """
    corpus = _Corpus(sentences, resources)
    if len(sentences) < 2 or len(corpus.tags) < 2:
        return []
    folds = min(len(sentences), _FOLDS if len(corpus.gold) < _LARGE else _FEWER_FOLDS)
    suspects: list[Suspect] = []
    for turn in range(folds):
        others = [sentence for number, sentence in enumerate(sentences) if number % folds != turn]
        tagger = make_tagger().fit(others, resources=resources)
        columns = [corpus.tags.get(tag, -1) for tag in tagger.tags_]
        numbers = iter(range(turn, len(sentences), folds))
        for group in in_groups(sentences[turn::folds], _WORDS_AT_ONCE):
            for given in tagger.predict_proba([s._replace(tags=None) for s in group]):
                # The spare last column takes the tags that no word of the corpus has.
                probabilities = np.zeros((len(given), len(corpus.tags) + 1))
                probabilities[:, columns] = given
                suspects += corpus.judge(next(numbers), probabilities[:, :-1])
        progress((turn + 1) / folds)
    return sorted(suspects, key=lambda suspect: (-suspect.score, suspect.sentence))


class _Corpus:
    """The words in one array, with the evidence that needs no tagger."""

    def __init__(self, sentences: Sequence[Sentence], resources: Resources) -> None:
        given = [tag for s in sentences for tag in s.tags or [None] * len(s.forms)]
        # A tag that stops above the working level is not wrong for that, so it is not judged.
        self.names = sorted({tag for tag in given if tag} - resources.underspecified)
        self.tags = {tag: number for number, tag in enumerate(self.names)}
        self.gold = np.array([self.tags.get(tag or "", -1) for tag in given], np.intp)
        self.uses = np.bincount(self.gold[self.gold >= 0])
        lengths = [len(sentence.forms) for sentence in sentences]
        self.starts = np.cumsum([0, *lengths])
        types: dict[str, int] = {}
        type_of = cache(lambda form: types.setdefault(fold(form), len(types) + 1))
        words = np.array([type_of(form) for s in sentences for form in s.forms], np.int32)
        self.clashes = _clashes(words, np.repeat(np.arange(len(lengths)), lengths), self.gold)
        labels = Labels(list(self.names))
        labels.describe(resources)
        closed = np.append(labels.closed(), False)
        self.new_and_closed = closed[self.gold] & (np.bincount(words)[words] == 1)

    def judge(self, sentence: int, probabilities: NDArray[np.float64]) -> Iterator[Suspect]:
        start = int(self.starts[sentence])
        best = probabilities.argmax(1)
        for position, row in enumerate(probabilities):
            tag, clash = self.gold[start + position], self.clashes.get(start + position)
            closed = bool(self.new_and_closed[start + position])
            if tag < 0 or (best[position] == tag and not clash and not closed):
                continue
            rival = clash.rival if clash else next(n for n in np.argsort(-row) if n != tag)
            uses = (clash.with_tag, clash.with_rival) if clash else (0, 0)
            evidence = Evidence(float(row[tag]), float(row[rival]), *uses, closed)
            if evidence.tagger_disagrees or clash or closed:
                score = _score(evidence, int(self.uses[tag]))
                yield Suspect(sentence, position, self.names[rival], evidence, score)


def _score(evidence: Evidence, uses_of_tag: int) -> float:
    score = -np.log(evidence.of_tag + _BENEFIT_OF_DOUBT / uses_of_tag**2)
    if evidence.context_with_tag:
        score += _CONTEXT_WEIGHT * (
            1 + np.log(evidence.context_with_rival / evidence.context_with_tag)
        )
    return float(score + _CLOSED_WEIGHT * evidence.closed_class)


def _clashes(
    words: NDArray[np.int32], sentence_of: NDArray[np.intp], gold: NDArray[np.intp]
) -> dict[int, _Clash]:
    """The words whose context has another tag at least as often as theirs."""
    places = np.arange(len(words)) + _REACH * (sentence_of + 1)
    # Zeros stand between sentences, so that an edge is part of a context.
    spaced = np.zeros(places.max(initial=0) + _REACH + 1, np.int32)
    spaced[places] = words
    judged = np.flatnonzero(gold >= 0)
    windows = np.stack([spaced[places[judged] + n] for n in range(-_REACH, _REACH + 1)], 1)
    _, context, uses = np.unique(windows, axis=0, return_inverse=True, return_counts=True)
    repeated = uses[context] > 1
    at = judged[repeated]
    rows = list(zip(at.tolist(), context[repeated].tolist(), gold[at].tolist(), strict=True))
    tags_in: dict[int, Counter[int]] = defaultdict(Counter)
    for _word, number, tag in rows:
        tags_in[number][tag] += 1
    clashes = {}
    for word, number, tag in rows:
        counts = tags_in[number]
        if len(counts) > 1:
            rival = next(other for other, _ in counts.most_common(2) if other != tag)
            if counts[rival] >= counts[tag]:
                clashes[word] = _Clash(rival, counts[tag], counts[rival])
    return clashes
