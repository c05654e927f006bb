"""What every tagger can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from taggers.errors import TaggerError
from taggers.labels import Labels
from taggers.progress import Progress, no_progress
from taggers.records import NO_RESOURCES, Ranked, Resources, Sentence

Floats = NDArray[np.float32]
_Item = TypeVar("_Item")
_WORDS_AT_ONCE = 20_000


class State(NamedTuple):
    """What a model file keeps of one learnt thing: JSON, and arrays of numbers."""

    facts: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


class Tagger(ABC):
    """A subclass gives probabilities for `labels_`; ranking and renaming are done here."""

    name: ClassVar[str]
    incremental: ClassVar[bool] = False
    partial_labels: ClassVar[bool] = False
    calibrated: ClassVar[bool] = False

    def __init__(self) -> None:
        self.labels_ = Labels()
        self.encoder_: str | None = None
        # A code for whoever reads files for this model. The tagger itself makes no use of it.
        self.language: str | None = None

    @abstractmethod
    def fit(
        self,
        sentences: Sequence[Sentence],
        *,
        resources: Resources = NO_RESOURCES,
        progress: Progress = no_progress,
    ) -> Self:
        """Forgets everything, and learns from these sentences."""

    def partial_fit(
        self, sentences: Sequence[Sentence], *, resources: Resources = NO_RESOURCES
    ) -> Self:
        """Learns from these sentences too. Only an `incremental` tagger can."""
        raise TaggerError(f"The {self.name} tagger cannot learn as you work. Train it afresh.")

    @abstractmethod
    def knows(self, form: str) -> bool:
        """Whether the word's folded key was tagged in training."""

    @property
    @abstractmethod
    def lexicon_size_(self) -> int:
        """The number of words that it `knows`."""

    @abstractmethod
    def get_state(self) -> State:
        """All that it has learnt, apart from what `Tagger.__init__` sets."""

    @abstractmethod
    def set_state(self, state: State) -> None:
        """The inverse of `get_state`. Raises ValueError or KeyError if the parts do not fit."""

    @abstractmethod
    def _label_probabilities(self, sentences: Sequence[Sentence]) -> Floats:
        """A row for each word and a column for each of `labels_`, at least one of each."""

    @property
    def tags_(self) -> list[str]:
        """The tags that it can give, in the order of `predict_proba`'s columns."""
        return self.labels_.tags

    def relabel(self, mapping: Mapping[str, str]) -> Self:
        """Renames tags. Those that end with one name are merged: their probabilities add up."""
        self.labels_.rename(mapping)
        return self

    def predict_proba(self, sentences: Sequence[Sentence]) -> list[Floats]:
        """For each sentence, a row for each word and a column for each of `tags_`."""
        return [
            probabilities[start:end]
            for group, probabilities in self._by_group(sentences)
            for start, end in _spans(group)
        ]

    def predict(self, sentences: Sequence[Sentence]) -> list[list[str]]:
        """Each word's likeliest tag, given those already decided in its sentence."""
        tags = np.array(self.tags_, object)
        predicted: list[list[str]] = []
        for group, probabilities in self._by_group(sentences):
            if probabilities.size:
                predicted += _cut(tags[probabilities.argmax(1)].tolist(), group)
            elif len(probabilities):
                raise TaggerError("The tagger has learnt nothing yet. Train it on tagged words.")
            else:
                predicted += [[] for _ in group]
        for number, position, tag in self._decided(sentences):
            predicted[number][position] = tag
        return predicted

    def suggest(self, sentences: Sequence[Sentence], *, top: int = 5) -> list[list[Ranked]]:
        """Each word's `top` likeliest tags: only its own if decided, and none before training."""
        tags = np.array(self.tags_, object)
        suggested: list[list[Ranked]] = []
        for group, probabilities in self._by_group(sentences):
            order = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
            shares = np.take_along_axis(probabilities, order, 1)
            suggested += _cut(list(map(Ranked, tags[order].tolist(), shares.tolist())), group)
        for number, position, tag in self._decided(sentences):
            suggested[number][position] = Ranked([tag], [1.0])
        return suggested

    def _decided(self, sentences: Sequence[Sentence]) -> Iterator[tuple[int, int, str]]:
        """Where a word's tag is settled, even if it is one that the tagger has never met."""
        for number, sentence in enumerate(sentences):
            for position, tag in enumerate(sentence.tags or ()):
                if tag is not None and not self.labels_.is_underspecified(tag):
                    yield number, position, tag

    def _by_group(
        self, sentences: Sequence[Sentence]
    ) -> Iterator[tuple[Sequence[Sentence], Floats]]:
        check_lengths(sentences)
        for group in in_groups(sentences, _WORDS_AT_ONCE):
            words = count_words(group)
            if words and len(self.labels_):
                yield group, self.labels_.add_up(self._label_probabilities(group))
            else:
                yield group, np.zeros((words, len(self.tags_)), np.float32)


def check_lengths(sentences: Sequence[Sentence]) -> None:
    for number, (forms, tags, vectors) in enumerate(sentences, 1):
        if tags and len(tags) != len(forms):
            raise TaggerError(f"Sentence {number} has {len(forms)} words but {len(tags)} tags.")
        if vectors is not None and len(vectors) != len(forms):
            raise TaggerError(
                f"Sentence {number} has {len(forms)} words but {len(vectors)} vectors."
            )


def count_words(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.forms) for sentence in sentences)


def in_groups(sentences: Sequence[Sentence], words: int) -> Iterator[Sequence[Sentence]]:
    """Runs of whole sentences. Each ends with the sentence that brings it to `words` words."""
    start = count = 0
    for end, sentence in enumerate(sentences, 1):
        count += len(sentence.forms)
        if count >= words or end == len(sentences):
            yield sentences[start:end]
            start, count = end, 0


def _spans(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate((len(sentence.forms) for sentence in sentences), initial=0))


def _cut(items: list[_Item], sentences: Sequence[Sentence]) -> list[list[_Item]]:
    return [items[start:end] for start, end in _spans(sentences)]
