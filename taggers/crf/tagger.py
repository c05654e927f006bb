"""The CRF behind the taggers' interface."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Self

from threadpoolctl import ThreadpoolController

from taggers.base import Floats, State, Tagger, check_lengths, count_words, in_groups
from taggers.crf.model import Model
from taggers.crf.text import word_hash
from taggers.labels import MOST_TAGS, Labels, check_tag_count
from taggers.progress import Progress, no_progress
from taggers.records import NO_RESOURCES, Resources, Sentence

_FEWEST_TRIAL_WORDS, _TRIAL_WORDS, _TRIAL_RUNS = 300, 6_000, 24
# Vectors help less as gold grows, and with them the untagged text goes unused. So a slight gain in
# the trial is none on the whole.
_WORTHWHILE = 0.92
# On matrices this small, a second thread only spins, and takes a processor from the site.
_one_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")


class CrfTagger(Tagger):
    """Training is imported when it is called, so tagging starts without waiting for SciPy."""

    name = "crf"
    incremental = partial_labels = calibrated = True

    def __init__(self, *, random_state: int = 0) -> None:
        super().__init__()
        self.random_state = random_state
        self._model = Model(self.labels_)

    def fit(
        self,
        sentences: Sequence[Sentence],
        *,
        resources: Resources = NO_RESOURCES,
        progress: Progress = no_progress,
    ) -> Self:
        from taggers.crf.training import read_untagged, train

        tagged = _teaching(sentences)
        model = Model(Labels())
        if tagged:
            with _one_thread():
                with_vectors = bool(resources.encoder) and self._vectors_help(tagged, resources)
                _admit(model, tagged, resources, with_vectors=with_vectors)
                train(model, tagged, self.random_state, progress)
                if not with_vectors:
                    read_untagged(model, resources.untagged)
        progress(1.0)
        self._model, self.labels_ = model, model.labels
        self.encoder_ = resources.encoder if model.scaler.width else None
        return self

    def partial_fit(
        self, sentences: Sequence[Sentence], *, resources: Resources = NO_RESOURCES
    ) -> Self:
        """A tagger keeps the encoder that it began with, or the lack of one, until `fit`."""
        from taggers.crf.training import learn_more

        if tagged := _teaching(sentences):
            encoder = self.encoder_ if len(self.labels_) else resources.encoder
            _admit(self._model, tagged, resources, with_vectors=bool(encoder))
            self.encoder_ = encoder if self._model.scaler.width else None
            with _one_thread():
                learn_more(self._model, tagged, self.random_state)
        return self

    def knows(self, form: str) -> bool:
        return word_hash(form) in self._model.lexicon.words.index

    @property
    def lexicon_size_(self) -> int:
        return len(self._model.lexicon.words.index) - 1

    def get_state(self) -> State:
        return State({}, self._model.pack())

    def set_state(self, state: State) -> None:
        if len(self.labels_) > MOST_TAGS:
            raise ValueError("too many labels")
        self._model = Model(self.labels_)
        self._model.unpack(state.arrays)

    def _vectors_help(self, sentences: Sequence[Sentence], resources: Resources) -> bool:
        """A quick trial on a sample of the gold. In a language that the encoder cannot read, no."""
        from taggers.crf.training import train

        encoded = [sentence for sentence in sentences if sentence.vectors is not None]
        words = count_words(encoded)
        runs = list(in_groups(encoded, min(words, _TRIAL_WORDS) // _TRIAL_RUNS))
        if words < _FEWEST_TRIAL_WORDS or len(runs) < 4:
            return bool(encoded)
        runs = runs[:: max(1, round(len(runs) / _TRIAL_RUNS))]
        test = list(chain.from_iterable(runs[3::4]))
        del runs[3::4]
        gold = list(chain.from_iterable(runs))
        surprises = []
        for with_vectors in (True, False):
            model = Model(Labels())
            _admit(model, gold, replace(resources, lexicon={}), with_vectors=with_vectors)
            train(model, gold, self.random_state, no_progress, quick=True)
            surprises.append(model.surprise(model.block(test)))
        return surprises[0] < _WORTHWHILE * surprises[1]

    def _label_probabilities(self, sentences: Sequence[Sentence]) -> Floats:
        with _one_thread():
            return self._model.probabilities(self._model.block(sentences))


def _teaching(sentences: Sequence[Sentence]) -> list[Sentence]:
    check_lengths(sentences)
    return [s for s in sentences if s.tags and any(tag is not None for tag in s.tags)]


def _admit(
    model: Model, sentences: Sequence[Sentence], resources: Resources, *, with_vectors: bool
) -> None:
    """Makes room for the sentences' tags, and takes in the resources."""
    met = dict.fromkeys(chain.from_iterable(sentence.tags or () for sentence in sentences))
    listed = {} if model.lexicon.has_list else resources.lexicon
    met |= dict.fromkeys(chain.from_iterable(listed.values()))
    tags = [tag for tag in met if tag is not None]
    check_tag_count(len({*tags, *model.labels.names}))
    if with_vectors:
        model.scaler.observe(sentences)
    model.labels.describe(resources)
    model.labels.add(tags)
    model.grow()
    if listed:
        model.lexicon.list_words(listed, model.labels)
