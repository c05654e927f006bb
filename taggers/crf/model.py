"""All that the CRF has learnt, and the way from sentences to probabilities."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from taggers.base import Floats
from taggers.crf.calibration import Calibration
from taggers.crf.chain import Chain
from taggers.crf.features import extract
from taggers.crf.homographs import Uses
from taggers.crf.lexicon import Entries, Lexicon
from taggers.crf.text import Text
from taggers.crf.vectors import Scaler, as_floats
from taggers.crf.weights import Weights
from taggers.labels import Labels
from taggers.records import Sentence

_LISTED_BONUS = 8
_CLOSED_PENALTY = 1.5
# Training's margin stretches the scores, and these take them back.
_SOFTENING = 0.5
_SOFTENING_WITH_VECTORS = 0.33


class Block(NamedTuple):
    """Some sentences, with at least one word among them, and what is decided about them."""

    sentences: Sequence[Sentence]
    text: Text
    # Each token's row of `choices`, which says what labels it may have. Row 0 is for undecided.
    targets: NDArray[np.intp]
    choices: NDArray[np.bool_]
    # Each token's label, or -1 if its tag is undecided or underspecified.
    labels: NDArray[np.intp]

    def bare(self) -> "Block":
        return self._replace(choices=self.choices[:1])


class Model:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.lexicon = Lexicon()
        self.weights = Weights()
        self.scaler = Scaler()
        self.calibration = Calibration()

    def grow(self) -> None:
        """Makes room for the labels, features and vectors that have come since the last call."""
        self.weights.grow(len(self.labels), self.scaler.width)
        for table in self.lexicon.tables().values():
            table.widen(len(self.labels))

    def block(self, sentences: Sequence[Sentence]) -> Block:
        text = Text([sentence.forms for sentence in sentences])
        numbers: dict[str | None, int] = {None: 0}
        targets = np.zeros(len(text), np.intp)
        if any(sentence.tags for sentence in sentences):
            tags = list(chain.from_iterable(s.tags or [None] * len(s.forms) for s in sentences))
            numbers = {tag: number for number, tag in enumerate(dict.fromkeys([None, *tags]))}
            targets = np.fromiter(map(numbers.__getitem__, tags), np.intp, len(tags))
        choices = np.zeros((len(numbers), len(self.labels)), bool)
        labels = np.full(len(numbers), -1)
        for tag, number in numbers.items():
            if tag is not None and (columns := self.labels.columns(tag)):
                choices[number, columns] = True
                if not self.labels.is_underspecified(tag):
                    labels[number] = columns[0]
        choices[~choices.any(1)] = True
        return Block(sentences, text, targets, choices, labels[targets])

    def priors(self, text: Text, entries: Entries) -> NDArray[np.int8] | None:
        """Head starts from the imported lexicon, which gold can outweigh."""
        if not self.lexicon.has_list:
            return None
        return (_LISTED_BONUS * entries.listed).astype(np.int8).take(text.types, 0)

    def probabilities(self, block: Block) -> Floats:
        calibrated = self.calibration.apply(*self.marginals(block))
        return self.lexicon.with_other_uses(block.text, calibrated)

    def surprise(self, block: Block) -> float:
        """The negative log-likelihood of the decided tags, with a limit on what one can cost."""
        shares = (self.probabilities(block.bare()) * block.choices[block.targets]).sum(1)
        return float(-np.log(shares + 0.01).sum() + len(shares) * np.log(1.01))

    def marginals(self, block: Block) -> tuple[Floats, Floats]:
        """Each token's probabilities before calibration, and its word's uses in training."""
        text, weights = block.text, self.weights
        entries = self.lexicon.look_up(text)
        features = extract(text, entries)
        scores = weights.score(features, text.types)
        if (priors := self.priors(text, entries)) is not None:
            scores += priors
        if self.labels.open_classes:
            # Not in training, which would only learn to make up for it.
            new = (entries.uses == 0) & ~entries.listed.any(1)
            scores[new.take(text.types)] -= _CLOSED_PENALTY * self.labels.closed()
        softening = _SOFTENING
        if (vectors := self.scaler.standardise(block.sentences)) is not None:
            uses = Uses.among(weights.homographs.rows(text))
            scores += weights.score_vectors(as_floats(vectors), uses)
            softening = _SOFTENING_WITH_VECTORS
        scores *= softening
        layout = Chain(text.starts, text.lengths)
        allowed = block.choices[block.targets[layout.words]] if len(block.choices) > 1 else None
        laid_out = scores.take(layout.words, 0)
        marginals = layout.marginals(laid_out, weights.transitions * softening, allowed)
        return marginals.take(layout.places, 0), entries.uses.take(text.types)

    def pack(self) -> dict[str, NDArray[Any]]:
        arrays = self.weights.pack()
        for name, table in self.lexicon.tables().items():
            arrays |= table.pack(name)
        return arrays | {"scale": self.scaler.sums, "calibration": self.calibration.counts}

    def unpack(self, arrays: dict[str, NDArray[Any]]) -> None:
        self.scaler.sums = arrays["scale"].astype(float).reshape(3, arrays["scale"].shape[1])
        self.calibration.counts[:] = arrays["calibration"]
        self.weights.unpack(arrays, len(self.labels), self.scaler.width)
        for name, table in self.lexicon.tables().items():
            table.unpack(name, arrays, len(self.labels))
