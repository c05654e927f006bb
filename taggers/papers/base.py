"""What the four taggers share: a lexicon, and what to make of undecided and decided words."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from taggers.base import Floats, State, Tagger, check_lengths
from taggers.catalog import Switch, check_switches
from taggers.folding import fold
from taggers.labels import Labels, check_tag_count
from taggers.papers.counts import Counts, shares
from taggers.papers.text import UNDECIDED, Numbers, Text, distinct
from taggers.progress import Progress, no_progress
from taggers.records import NO_RESOURCES, Resources, Sentence

Allowed = NDArray[np.bool_]
# Tags to which a method gives no chance are ranked by how common they are.
_LAST_RESORT = np.float32(1e-5)


class PaperTagger(Tagger):
    """It learns from the decided words only, and always afresh. Its shares are not calibrated."""

    def __init__(self, **switches: Switch) -> None:
        super().__init__()
        self.switches = check_switches(self.name, switches)
        nothing = np.zeros(0, np.intp)
        # The tags that each folded word has in the gold, and those that a lexicon file lists.
        self._words = self._listed = Counts.of([], nothing, nothing, 0)
        self._prior: Floats = np.zeros(0, np.float32)

    @abstractmethod
    def _learn(self, text: Text, labels: Numbers, resources: Resources, report: Progress) -> None:
        """At least one of the labels is decided."""

    @abstractmethod
    def _guess(self, text: Text, allowed: Allowed) -> Floats:
        """Each word's shares. What it gives to labels that are not allowed is dropped."""

    @abstractmethod
    def _pack(self, state: State) -> None: ...

    @abstractmethod
    def _unpack(self, state: State) -> None: ...

    def _extra_tags(self) -> list[str]:
        """Those that it gives although no word in training has them."""
        return []

    def fit(
        self,
        sentences: Sequence[Sentence],
        *,
        resources: Resources = NO_RESOURCES,
        progress: Progress = no_progress,
    ) -> Self:
        check_lengths(sentences)
        sentences = [s for s in sentences if any(tag is not None for tag in s.tags or ())]
        tags, tag_of = distinct(_tags(sentences))
        listed = [(fold(form), tag) for form, own in resources.lexicon.items() for tag in own]
        labels = Labels()
        if sentences:
            met = [tag for tag in tags if tag is not None] + [tag for _, tag in listed]
            check_tag_count(len(set(met)))
            labels.describe(resources)
            labels.add([*met, *self._extra_tags()])
        self.labels_ = labels
        text, width = Text(sentences), len(labels)
        gold = self._settle(text, tags, tag_of)
        self._words = Counts.of(text.keys, text.type_of, gold, width)
        columns = {tag: labels.columns(tag) for tag in {tag for _, tag in listed}}
        cells = [(n, label) for n, (_, tag) in enumerate(listed) for label in columns[tag]]
        which, chosen = np.array(cells, np.intp).reshape(-1, 2).T
        self._listed = Counts.of([key for key, _ in listed], which, chosen, width)
        self._find_prior()
        if sentences:
            self._learn(text, gold, resources, progress)
        progress(1.0)
        return self

    def knows(self, form: str) -> bool:
        return fold(form) in self._words

    @property
    def lexicon_size_(self) -> int:
        return len(self._words)

    def get_state(self) -> State:
        state = State({"switches": self.switches}, {})
        if len(self.labels_):
            self._words.pack(state, "words")
            self._listed.pack(state, "listed")
            self._pack(state)
        return state

    def set_state(self, state: State) -> None:
        self.switches = check_switches(self.name, state.facts["switches"])
        if width := len(self.labels_):
            check_tag_count(width - len(self._extra_tags()))
            self._words = Counts.unpack(state, "words", width)
            self._listed = Counts.unpack(state, "listed", width)
            self._find_prior()
            self._unpack(state)

    def _label_probabilities(self, sentences: Sequence[Sentence]) -> Floats:
        text = Text(sentences)
        # A word that only the lexicon file has takes one of the tags that it lists.
        listed = self._listed.dense(text.keys) > 0
        free = ~listed.any(1) | (self._words.find(text.keys) < len(self._words))
        allowed = (listed | free[:, None])[text.type_of]
        tags, tag_of = distinct(_tags(sentences))
        decided = self._columns(tags)[tag_of]
        settled = decided.any(1)
        allowed[settled] = decided[settled]
        return shares((self._guess(text, allowed) + _LAST_RESORT * self._prior) * allowed)

    def _settle(self, text: Text, tags: Sequence[str | None], tag_of: Numbers) -> Numbers:
        """An underspecified tag counts as the tag below it that its word, or any word, has most."""
        columns = self._columns(tags)
        exact = [row.argmax() if row.sum() == 1 else UNDECIDED for row in columns]
        gold = np.array(exact, np.intp)[tag_of]
        vague = np.flatnonzero((columns.sum(1) > 1)[tag_of])
        if len(vague):
            words = Counts.of(text.keys, text.type_of, gold, len(self.labels_))
            pairs = np.stack([text.type_of[vague], tag_of[vague]])
            cases, case_of = np.unique(pairs, return_inverse=True, axis=1)
            own = words.dense(text.keys[number] for number in cases[0])
            evidence = own + shares(words.table.sum(0) + np.float32(1))
            gold[vague] = (evidence * columns[cases[1]]).argmax(1)[case_of]
        return gold

    def _columns(self, tags: Sequence[str | None]) -> Allowed:
        """For each tag, the labels that it stands for."""
        columns = np.zeros((len(tags), len(self.labels_)), bool)
        for row, tag in zip(columns, tags, strict=True):
            if tag is not None:
                row[self.labels_.columns(tag)] = True
        return columns

    def _find_prior(self) -> None:
        self._prior = shares(self._words.table.sum(0) + np.float32(0.5))


def _tags(sentences: Sequence[Sentence]) -> "chain[str | None]":
    return chain.from_iterable(s.tags or [None] * len(s.forms) for s in sentences)
