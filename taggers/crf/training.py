"""The order in which the CRF learns: from a whole corpus, or from a few more sentences."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from taggers.base import count_words, in_groups
from taggers.crf.features import extract, type_values
from taggers.crf.learning import PLAIN, WITH_VECTORS, Batch, Examples, Learner
from taggers.crf.model import Block, Model
from taggers.crf.table import MOST_CELLS
from taggers.crf.text import word_hashes
from taggers.progress import Progress
from taggers.records import Sentence

_BLOCKS = 24
_LARGEST_BLOCK = 10_000
# Some gold is learnt late. Before that it shows how sure the tagger may be of new text.
_HELD_OUT_EVERY = 8
_FEWEST_HELD_OUT, _MOST_HELD_OUT = 2_000, 4_000
_MOST_STARTS = 4
_STEPS_IN_A_PASS = 70
_SMALLEST_BATCH, _LARGEST_BATCH = 32, 600
_MOST_PASSES, _FEWEST_PASSES = 10, 4
# Between those limits, training reads about this many words in all.
_WORDS_READ = 300_000
_SLOWING = 0.95
_LIVE_PASSES = 3
_LIVE_PACE = 0.7
_LIVE_WORDS = 400
_UNTAGGED_WORDS = 30_000
# The weights are held to about this many numbers. Rare features of the context give way first.
_CELLS = MOST_CELLS // 3
_NEW_FEATURES_IN_A_WORD = 4


def train(
    model: Model, sentences: Sequence[Sentence], seed: int, report: Progress, *, quick: bool = False
) -> None:
    words = count_words(sentences)
    size = min(_LARGEST_BLOCK, -(-words // (_BLOCKS // 3 if quick else _BLOCKS)))
    blocks = [model.block(group) for group in in_groups(sentences, size)]
    for block in blocks:
        model.lexicon.count(block.text, block.labels)
    if model.scaler.width:
        model.weights.homographs.choose(model.lexicon.words, model.scaler.width)

    passes = int(np.clip(0 if quick else round(_WORDS_READ / words), _FEWEST_PASSES, _MOST_PASSES))
    learner = _learner(model, seed, passes)
    batch_words = int(np.clip(words / _STEPS_IN_A_PASS, _SMALLEST_BATCH, _LARGEST_BATCH))
    dealt, left = [], words
    for block in blocks:
        with model.lexicon.without(block.text, block.labels):
            examples = _examples(model, block, left, learner.random)
        dealt.append(list(learner.batches(examples, batch_words)))
        left -= len(block.text)
        report(0.25 * (1 - left / words))
    model.grow()

    # A small corpus has too few words to hold out, so it is begun again with other ones.
    folds = _folds(len(blocks), words, quick=quick)
    starts = len(folds)
    for start, held in enumerate(folds):
        if start:
            model.weights.clear()
        before, after = _schedule(learner, dealt, held, passes)
        steps = len(before) + len(after)
        for step, batch in enumerate(before + after):
            if step == len(before):
                for block in (blocks[number] for number in held):
                    with model.lexicon.without(block.text, block.labels):
                        _calibrate(model, block)
                if start < starts - 1:
                    break
            learner.step(batch, 1 - _SLOWING * step / steps)
            if step % 64 == 0:
                report(0.25 + 0.7 * (start + step / steps) / starts)
    model.calibration.allow_for_new_text()
    model.weights.settle(slice(None))


def learn_more(model: Model, sentences: Sequence[Sentence], seed: int) -> None:
    learner = _learner(model, seed + len(model.weights.features.index))
    for group in in_groups(sentences, _LIVE_WORDS):
        block = model.block(group)
        if len(model.lexicon.words.index) > 1:
            _calibrate(model, block)
        examples = _examples(model, block, len(block.text), learner.random)
        model.lexicon.count(block.text, block.labels)
        model.grow()
        batches = list(learner.batches(examples, _LIVE_WORDS // 4))
        for batch in batches * _LIVE_PASSES:
            learner.step(batch, _LIVE_PACE)
        for batch in batches:
            model.weights.settle(batch.rows)


def read_untagged(model: Model, untagged: Sequence[Sequence[str]]) -> None:
    """Notes what tags each new word seems to have, taking all its uses together."""
    sample = next(in_groups([Sentence(forms) for forms in untagged], _UNTAGGED_WORDS), ())
    forms = [form for sentence in sample for form in sentence.forms]
    hashes = word_hashes(forms)
    _, word, uses = np.unique(hashes, return_inverse=True, return_counts=True)
    wanted = (uses[word] > 1) & (model.lexicon.words.index.find(hashes) == 0)
    edges = pairwise(accumulate((len(sentence.forms) for sentence in sample), initial=0))
    useful = [s for s, (start, end) in zip(sample, edges, strict=True) if wanted[start:end].any()]
    if useful:
        block = model.block(useful)
        model.lexicon.note_elsewhere(block.text, model.probabilities(block))


def _learner(model: Model, seed: int, passes: int = _MOST_PASSES) -> Learner:
    rates = WITH_VECTORS if model.scaler.width else PLAIN
    return Learner(
        model.weights, rates.hurried(_MOST_PASSES / passes), model.labels.kinship(), seed
    )


def _folds(blocks: int, words: int, *, quick: bool) -> list[range]:
    """The blocks to hold out at each start, from all along the corpus, whose parts may differ."""
    if blocks == 1:
        return [range(0)]
    every = max(_HELD_OUT_EVERY, -(-words // _MOST_HELD_OUT))
    if words < _MOST_STARTS * _FEWEST_HELD_OUT and not quick:
        # Larger shares, so that a few starts can reach every word.
        every = _MOST_STARTS
    every = min(every, blocks)
    starts = 1 if quick else min(every, -(-_FEWEST_HELD_OUT * every // words))
    return [range(every * (2 * n + 1) // (2 * starts), blocks, every) for n in range(starts)]


def _schedule(
    learner: Learner, dealt: list[list[Batch]], held: range, passes: int
) -> tuple[list[Batch], list[Batch]]:
    """The two halves of training. Held-out blocks miss the first, and catch up in the second."""
    old = [batch for number, batches in enumerate(dealt) if number not in held for batch in batches]
    new = [batch for number in held for batch in dealt[number]]
    early = passes // 2
    late = passes - early
    owed = learner.shuffled(new * early)
    return (
        [batch for _ in range(early) for batch in learner.shuffled(old)],
        [batch for turn in range(late) for batch in learner.shuffled(old + new + owed[turn::late])],
    )


def _calibrate(model: Model, block: Block) -> None:
    """Partly tagged sentences are left out: their words were picked for being hard, or wrong."""
    text = block.text
    whole = np.repeat(np.minimum.reduceat(block.targets, text.starts) > 0, text.lengths)
    if (judged := whole & (block.labels >= 0)).any():
        marginals, uses = model.marginals(block.bare())
        right = block.choices[block.targets, marginals.argmax(1)]
        model.calibration.observe(marginals[judged], uses[judged], right[judged])


def _examples(model: Model, block: Block, words_left: int, random: np.random.Generator) -> Examples:
    text, table = block.text, model.weights.features
    entries = model.lexicon.look_up(text)
    features = extract(text, entries)
    room = _CELLS // len(model.labels) - len(table.index)
    chance = room / (words_left * _NEW_FEATURES_IN_A_WORD)
    if chance >= 1:
        of_tokens = table.add(features.of_tokens)
    else:
        # A feature that comes often is all but sure to be drawn.
        table.add(features.of_tokens[:, random.random(len(text)) < chance])
        of_tokens = table.index.find(features.of_tokens)
    full = room < -_CELLS // len(model.labels) // 2
    add = table.index.find if full else table.add
    of_types = add(features.of_types)
    beside = map(np.take, add(features.of_neighbours), features.neighbours)
    rows = np.hstack([of_types.T.take(text.types, 0), np.vstack([*beside, of_tokens]).T])
    values = np.ones(rows.shape[1], np.float32)
    values[: len(of_types)] = type_values(len(of_types))
    return Examples(
        text.lengths,
        rows,
        values,
        block.targets,
        block.choices,
        model.priors(text, entries),
        model.scaler.standardise(block.sentences),
        model.weights.homographs.rows(text),
    )
