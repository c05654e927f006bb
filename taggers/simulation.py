"""Replays the loop on a gold corpus, as if an annotator who is never wrong worked through it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from time import process_time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taggers.base import Tagger, count_words, in_groups
from taggers.errors import TaggerError
from taggers.evaluation import Score, calibration_error, score
from taggers.progress import Progress, no_progress, part_of
from taggers.records import NO_RESOURCES, Resources, Sentence
from taggers.schedule import QUICK_TO_TRAIN, SEED_GROWTH, TRAINED_AHEAD
from taggers.selection import CANDIDATES_PER_WORD, most_informative

CHOICES = ("order", "random", "informative")
MODES = ("batch", "live", "doubt")
GOAL = 0.99
_CHECKS_AT_ONCE = 40


class Round(NamedTuple):
    number: int
    # The seed and the batches so far, this one included.
    corpus: int
    trained: int
    lexicon: int
    score: Score
    calibration_error: float
    training_seconds: float
    # In doubt mode, how many words were checked before the batch was 99% right.
    checked: int | None


class Guesses(NamedTuple):
    """For each word of some sentences, how the tagger did."""

    right: NDArray[np.bool_]
    probabilities: NDArray[np.float64]
    known: NDArray[np.bool_]


def simulate(
    tagger: Tagger,
    corpus: Sequence[Sentence],
    *,
    seed: int,
    batch: int,
    rounds: int,
    mode: str = "batch",
    choice: str = "order",
    encoder: str | None = None,
    resources: Resources = NO_RESOURCES,
    progress: Progress = no_progress,
) -> Iterator[Round]:
    """Each batch opens with a tagger trained on all gold so far, and on the rest as bare text."""
    if mode != "batch" and not tagger.incremental:
        raise TaggerError(f"The {tagger.name} tagger cannot learn as you work. Use mode batch.")
    if not seed and mode == "batch":
        raise TaggerError("Mode batch needs a seed to train on. Give one, or use mode live.")
    if mode != "batch" and choice != "order":
        raise TaggerError(f"The choice {choice} can be simulated only in mode batch.")
    gold = list(deal(corpus, seed=seed, batch=batch, rounds=0)[0])
    pool = list(corpus[len(gold) :])
    if not pool:
        raise TaggerError(
            f"The seed takes all {count_words(corpus):,} words, and leaves none to tag. "
            "Choose a smaller seed."
        )
    held_out: Sequence[Sentence] = ()
    sentences: Sequence[Sentence] = ()
    if choice != "order":
        Random(0).shuffle(pool)
        held_out, pool = _next_batch(tagger, pool, batch, "order")
    for number in range(1, rounds + 1):
        if number > 1 and not pool:
            return
        resources = replace(resources, untagged=[s.forms for s in pool], encoder=encoder)
        this_round = part_of(progress, (number - 1) / rounds, number / rounds)
        started = process_time()
        _train(tagger, gold, len(sentences), resources, part_of(this_round, 0, 0.5))
        seconds = process_time() - started
        trained = sum(tag is not None for sentence in gold for tag in sentence.tags or ())
        lexicon, checked = tagger.lexicon_size_, None
        sentences, pool = _next_batch(tagger, pool, batch, choice)
        if mode == "live":
            guesses = _read_through(
                tagger, sentences, resources, part_of(this_round, 0.5, 1), from_nothing=not gold
            )
        else:
            guesses = guess(tagger, held_out or sentences)
        if mode == "doubt":
            sentences, checked = check_doubtful(tagger, sentences, resources)
        gold += sentences
        right = guesses.right.tolist()
        yield Round(
            number,
            count_words(gold),
            trained,
            lexicon,
            score(zip(right, guesses.known.tolist(), strict=True)),
            calibration_error(zip(right, guesses.probabilities.tolist(), strict=True)),
            seconds,
            checked,
        )


def _train(
    tagger: Tagger, gold: list[Sentence], last_batch: int, resources: Resources, progress: Progress
) -> None:
    """As the site does. The last batch was so many of the gold's sentences."""
    ahead = len(gold) - int(last_batch * TRAINED_AHEAD)
    if not tagger.incremental or count_words(gold[:ahead]) <= QUICK_TO_TRAIN:
        ahead = len(gold)
    tagger.fit(gold[:ahead], resources=resources, progress=progress)
    if gold[ahead:]:
        tagger.partial_fit(gold[ahead:], resources=resources)


def _next_batch(
    tagger: Tagger, pool: list[Sentence], words: int, choice: str
) -> tuple[Sequence[Sentence], list[Sentence]]:
    """The batch, and what is left of the pool."""
    order = list(range(len(pool)))
    if choice == "informative":
        offered = [
            Sentence(s.forms, None, s.vectors)
            for s in next(in_groups(pool, words * CANDIDATES_PER_WORD), ())
        ]
        sureness = [[sum(word.probabilities) for word in s] for s in tagger.suggest(offered, top=1)]
        order = most_informative([sentence.forms for sentence in offered], sureness)
    chosen = next(in_groups([pool[index] for index in order], words), ())
    taken = set(order[: len(chosen)])
    return chosen, [sentence for index, sentence in enumerate(pool) if index not in taken]


def deal(
    corpus: Sequence[Sentence], *, seed: int, batch: int, rounds: int
) -> list[Sequence[Sentence]]:
    """The seed and then each batch, in whole sentences. The corpus may run out early."""
    first = next(in_groups(corpus, seed), ()) if seed else ()
    rest = in_groups(corpus[len(first) :], batch)
    return [first, *(group for _, group in zip(range(rounds), rest, strict=False))]


def guess(tagger: Tagger, sentences: Sequence[Sentence]) -> Guesses:
    """Tags the sentences without sight of their tags. A word with no suggestion counts as wrong."""
    right, probabilities = _judge(tagger, [s._replace(tags=None) for s in sentences], sentences)
    known = [tagger.knows(form) for sentence in sentences for form in sentence.forms]
    return Guesses(right, probabilities, np.array(known, bool))


def check_doubtful(
    tagger: Tagger, sentences: Sequence[Sentence], resources: Resources
) -> tuple[list[Sentence], int]:
    """Checks the least sure words, learning as it goes, until the batch is 99% right.

    Returns the sentences with only the checked words tagged, and the number of those.
    """
    places = [(n, i) for n, sentence in enumerate(sentences) for i in range(len(sentence.forms))]
    truth = _tags(sentences)
    decided: list[list[str | None]] = [[None] * len(sentence.forms) for sentence in sentences]
    shown = [s._replace(tags=tags) for s, tags in zip(sentences, decided, strict=True)]
    unchecked = np.ones(len(places), bool)
    while True:
        right, probabilities = _judge(tagger, shown, sentences)
        order = np.argsort(np.where(unchecked, probabilities, np.inf), kind="stable")
        needed = checks_needed(right[order])
        chosen = order[: min(needed, _CHECKS_AT_ONCE)]
        unchecked[chosen] = False
        for word in chosen:
            decided[places[word][0]][places[word][1]] = truth[word]
        if needed <= _CHECKS_AT_ONCE:
            return shown, int((~unchecked).sum())
        touched = sorted({places[word][0] for word in chosen})
        tagger.partial_fit([shown[number] for number in touched], resources=resources)


def checks_needed(right: NDArray[np.bool_]) -> int:
    """How many words must be checked, in this order, before 99% of them all are right.

    >>> checks_needed(np.array([True, False, True, False] + [True] * 96))
    2
    """
    wrong = np.flatnonzero(~right)
    excess = len(wrong) - int(len(right) * (1 - GOAL) + 1e-9)
    return int(wrong[excess - 1]) + 1 if excess > 0 else 0


def _read_through(
    tagger: Tagger,
    sentences: Sequence[Sentence],
    resources: Resources,
    progress: Progress,
    *,
    from_nothing: bool,
) -> Guesses:
    each = []
    words = fitted = 0
    for count, sentence in enumerate(sentences, 1):
        each.append(guess(tagger, [sentence]))
        progress(count / len(sentences))
        words += len(sentence.forms)
        if from_nothing and words >= fitted * SEED_GROWTH:
            tagger.fit(sentences[:count], resources=replace(resources, untagged=()))
            fitted = words
        else:
            tagger.partial_fit([sentence], resources=resources)
    return Guesses(*map(np.concatenate, zip(*each, strict=True)))


def _judge(
    tagger: Tagger, shown: Sequence[Sentence], gold: Sequence[Sentence]
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    ranked = list(chain.from_iterable(tagger.suggest(shown, top=1)))
    right = [tag in first.tags for first, tag in zip(ranked, _tags(gold), strict=True)]
    return np.array(right, bool), np.array([sum(first.probabilities) for first in ranked], float)


def _tags(sentences: Sequence[Sentence]) -> list[str | None]:
    return [tag for sentence in sentences for tag in sentence.tags or ()]
