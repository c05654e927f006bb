"""Trains each tagger on all but one part of the gold and scores it on that part, part by part."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from time import process_time
from typing import NamedTuple

import numpy as np

from taggers.base import Tagger, check_lengths
from taggers.comparison.results import MORE_WORDS, Comparison, Result
from taggers.comparison.statistics import estimate, forecast, within_chance
from taggers.errors import TaggerError
from taggers.folding import fold
from taggers.progress import Progress, no_progress
from taggers.records import NO_RESOURCES, Resources, Sentence

FOLDS = 5
FEWEST_SENTENCES = 20
# More would narrow the interval of an accuracy by hardly a tenth of a point.
ENOUGH_WORDS = 100_000
# Of a fold's training part, for the learning curve.
SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
_BLOCKS = 32


class Fold(NamedTuple):
    # In an order of which any beginning is a fair sample.
    training: list[Sentence]
    test: Sequence[Sentence]


class ScoredWord(NamedTuple):
    sentence: int
    tag: str
    # How many different tags it has in the fold's training part.
    tags_met: int


@dataclass
class _Trial:
    """One tagger's record. `right` has, for each of SHARES, an item for each scored word."""

    right: defaultdict[float, list[bool]] = field(default_factory=lambda: defaultdict(list))
    training_seconds: float = 0
    tagging_seconds: float = 0
    tagged_words: int = 0
    encoder: str | None = None


def compare(
    taggers: Mapping[str, Callable[[], Tagger]],
    gold: Sequence[Sentence],
    *,
    resources: Resources = NO_RESOURCES,
    folds: int = FOLDS,
    progress: Progress = no_progress,
) -> Comparison:
    """A word whose tag is undecided or underspecified is not scored."""
    check_lengths(gold)
    gold = [sentence for sentence in gold if _scored(sentence, resources)]
    if len(gold) < (fewest := max(FEWEST_SENTENCES, folds)):
        raise TaggerError(
            f"Comparing taggers takes at least {fewest:,} tagged sentences, and there are only "
            f"{len(gold):,}. Tag some more first."
        )
    parts: list[Fold] = []
    words: list[ScoredWord] = []
    for part in make_folds(gold, folds):
        parts.append(part)
        words += scored_words(part, resources, first=words[-1].sentence + 1 if words else 0)
        if len(words) >= ENOUGH_WORDS:
            break
    trials = {name: _Trial() for name in taggers}
    runs = [(part, name, share) for part in parts for name in taggers for share in SHARES]
    done, work = 0.0, sum(share for _, _, share in runs)
    for part, name, share in runs:

        def within(portion: float, start: float = done, length: float = share) -> None:
            progress((start + portion * length) / work)

        _run(taggers[name](), part, share, resources, trials[name], within)
        done += share
    sizes = [
        sum(_count(_sample(part, share), resources) for part in parts) // len(parts)
        for share in SHARES
    ]
    total = _count(gold, resources)
    results = _results(trials, words, sizes, total, len(parts))
    encoder = next((trial.encoder for trial in trials.values() if trial.encoder), None)
    return Comparison(total, folds, len(parts), sizes, encoder, results)


def make_folds(gold: Sequence[Sentence], folds: int) -> Iterator[Fold]:
    """A test part is a stretch of running text, as the next batch will be.

    Sentences dealt at random would leave each one's neighbours in training, and flatter the tagger.
    """
    dice = random.Random(0)
    spans = list(pairwise(len(gold) * number // folds for number in range(folds + 1)))
    for start, end in dice.sample(spans, folds):
        rest = [*gold[:start], *gold[end:]]
        blocks = list(pairwise(len(rest) * number // _BLOCKS for number in range(_BLOCKS + 1)))
        dice.shuffle(blocks)
        yield Fold([sentence for a, b in blocks for sentence in rest[a:b]], gold[start:end])


def _sample(part: Fold, share: float) -> list[Sentence]:
    return part.training[: round(share * len(part.training))]


def _scored(sentence: Sentence, resources: Resources) -> list[tuple[int, str]]:
    return [
        (position, tag)
        for position, tag in enumerate(sentence.tags or ())
        if tag is not None and tag not in resources.underspecified
    ]


def _count(sentences: Sequence[Sentence], resources: Resources) -> int:
    return sum(len(_scored(sentence, resources)) for sentence in sentences)


def scored_words(part: Fold, resources: Resources, first: int = 0) -> list[ScoredWord]:
    """Those of the test part, whose sentences are numbered from `first`."""
    met: defaultdict[str, set[str]] = defaultdict(set)
    pairs = (zip(s.forms, s.tags or (), strict=True) for s in part.training)
    for form, tag in set(chain.from_iterable(pairs)):
        if tag is not None:
            met[fold(form)].add(tag)
    return [
        ScoredWord(number, tag, len(met[fold(sentence.forms[position])]))
        for number, sentence in enumerate(part.test, first)
        for position, tag in _scored(sentence, resources)
    ]


def _run(
    tagger: Tagger, part: Fold, share: float, resources: Resources, trial: _Trial, report: Progress
) -> None:
    """As in a round, the tagger may read the bare words that it is about to tag."""
    bare = [sentence._replace(tags=None) for sentence in part.test]
    resources = replace(resources, untagged=[sentence.forms for sentence in bare])
    started = process_time()
    tagger.fit(_sample(part, share), resources=resources, progress=report)
    trained = process_time()
    predicted = tagger.predict(bare)
    if share == 1:
        trial.training_seconds += trained - started
        trial.tagging_seconds += process_time() - trained
        trial.tagged_words += sum(map(len, predicted))
        trial.encoder = tagger.encoder_
    trial.right[share] += [
        tags[position] == tag
        for sentence, tags in zip(part.test, predicted, strict=True)
        for position, tag in _scored(sentence, resources)
    ]


def _results(
    trials: Mapping[str, _Trial], words: list[ScoredWord], sizes: list[int], total: int, folds: int
) -> list[Result]:
    sentence_of = np.array([word.sentence for word in words])
    met = np.array([word.tags_met for word in words])
    with_tag = defaultdict(list)
    for number, word in enumerate(words):
        with_tag[word.tag].append(number)
    ranked = sorted(trials, key=lambda name: -sum(trials[name].right[1]))
    best = np.array(trials[ranked[0]].right[1])
    results = []
    for name in ranked:
        trial = trials[name]
        right = np.array(trial.right[1])
        curve = [estimate(np.array(trial.right[share]), sentence_of) for share in SHARES]
        known, ambiguous, unknown, *by_tag = (
            estimate(right[chosen], sentence_of[chosen])
            for chosen in (met > 0, met > 1, met == 0, *with_tag.values())
        )
        results.append(
            Result(
                name,
                curve[-1],
                known,
                ambiguous,
                unknown,
                dict(zip(with_tag, by_tag, strict=True)),
                within_chance(best, right, sentence_of),
                trial.training_seconds / folds,
                trial.tagging_seconds * MORE_WORDS / trial.tagged_words,
                curve,
                forecast(sizes, curve, total, MORE_WORDS),
            )
        )
    return results
