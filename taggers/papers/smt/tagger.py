"""Writes each word as a feature, and translates the features into tags, phrase by phrase."""

from itertools import accumulate, chain, pairwise

import numpy as np

from taggers.base import Floats, State
from taggers.folding import fold
from taggers.papers.base import Allowed, PaperTagger
from taggers.papers.counts import Counts, logarithms, shares, smoothed, softmax
from taggers.papers.smt import phrases
from taggers.papers.smt.decoder import Option, TagModel, decode
from taggers.papers.smt.markers import Extractor
from taggers.papers.smt.phrases import BONUS, LONGEST, MOST_TRANSLATIONS, WEIGHT, Phrases
from taggers.papers.text import Numbers, Text
from taggers.progress import Progress
from taggers.records import Resources

# The size of the paper's dictionary. Here it is the commonest words, and those of a lexicon file.
PREDEFINED_WORDS = 309
_LEAST_USES = 3
_SMOOTHING = 2
# Turns the decoder's scores into shares for ranking.
_SHARPNESS = np.float32(1.5)


class SmtTagger(PaperTagger):
    """Without `backoff`, the language model alone tags a feature that was never met."""

    name = "smt"

    def has_met(self, form: str, first: bool = False) -> bool:
        """Whether training had the word's feature. The paper leaves any other word untagged."""
        return self._forms_of(form, first)[0] in self._features

    def _learn(self, text: Text, labels: Numbers, resources: Resources, report: Progress) -> None:
        width, keys, uses = len(self.labels_), list(self._words.rows), self._words.totals()
        commonest = np.argsort(-uses, kind="stable")[:PREDEFINED_WORDS]
        predefined = [keys[row] for row in commonest if uses[row] >= _LEAST_USES]
        self._extractor = Extractor(resources.affixes, [*predefined, *map(fold, resources.lexicon)])
        forms = [self._forms_of(*type_) for type_ in text.types]
        self._features = Counts.of([own[0] for own in forms], text.type_of, labels, width)
        # A type counts once with each tag, since a new feature is like the rare ones.
        types, tags = np.unique(np.stack([text.type_of, labels]), axis=1)
        vaguer = [own[1:] for own in forms]
        levels = len(vaguer[0])
        which = (types[:, None] * levels + np.arange(levels)).ravel()
        self._vaguer = Counts.of(list(chain(*vaguer)), which, tags.repeat(levels), width)
        report(0.4)
        features = self._features.find(own[0] for own in forms)[text.type_of]
        together = self._features.table[features, labels]
        apart = self._features.totals()[features] * self._label_uses()[labels]
        lexical = logarithms(together**2 / np.maximum(apart, 1))
        self._phrases = phrases.learn_phrases(text, features, labels, lexical)
        self._model = TagModel(*text.trigrams(labels, width), width)

    def _forms_of(self, form: str, first: bool) -> list[str]:
        forms = self._extractor.forms_of(form, first)
        return forms if self.switches["features"] else [fold(form), *forms[1:]]

    def _label_uses(self) -> Floats:
        return np.maximum(self._words.table.sum(0), np.float32(1))

    def _guess(self, text: Text, allowed: Allowed) -> Floats:
        forms = [self._forms_of(*type_) for type_ in text.types]
        options = self._single_words(text, forms, allowed)
        features = self._features.find(own[0] for own in forms)[text.type_of]
        for table, found in zip(self._phrases, phrases.sources(text, features), strict=True):
            length, starts, hashes = found
            first = np.searchsorted(table.sources, hashes)
            counts = np.searchsorted(table.sources, hashes, "right") - first
            rows = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
            starts = starts.repeat(counts)
            fitting = allowed[starts[:, None] + np.arange(length), table.labels[rows]].all(1)
            rows = rows[fitting]
            chosen = zip(table.labels[rows].tolist(), table.scores[rows].tolist(), strict=True)
            for start, option in zip(starts[fitting].tolist(), chosen, strict=True):
                options[start].append(option)
        scores = np.full(allowed.shape, -np.inf, np.float32)
        for start, end in pairwise(accumulate(text.lengths.tolist(), initial=0)):
            for word, best in enumerate(decode(options[start:end], self._model), start):
                for label, score in best.items():
                    scores[word, label] = score
        return softmax(scores * _SHARPNESS)

    def _single_words(
        self, text: Text, forms: list[list[str]], allowed: Allowed
    ) -> list[list[Option]]:
        counts = self._features.dense(own[0] for own in forms)
        guessed = np.broadcast_to(self._prior, counts.shape)
        if self.switches["backoff"]:
            for level in list(zip(*forms, strict=True))[:0:-1]:
                guessed = smoothed(self._vaguer.dense(level), guessed, _SMOOTHING)
        uses = np.maximum(counts.sum(1, keepdims=True), 1)[text.type_of]
        met = counts[text.type_of] * allowed
        given = np.where(
            met.any(1, keepdims=True), met / uses, shares(guessed[text.type_of] * allowed)
        )
        given[~given.any(1)] = shares(allowed[~given.any(1)] * self._prior)
        best = np.argsort(-given, 1, kind="stable")[:, :MOST_TRANSLATIONS]
        given = np.take_along_axis(given, best, 1)
        # For one word, the lexical weights are the phrase's own two probabilities over again.
        scores = 2 * WEIGHT * (2 * logarithms(given) + np.log(uses / self._label_uses()[best]))
        worthy = (given > given[:, :1] / 1000).sum(1)
        return [
            [([label], score) for label, score in zip(labels[:count], own, strict=False)]
            for labels, own, count in zip(
                best.tolist(), (scores + BONUS).tolist(), worthy.tolist(), strict=True
            )
        ]

    def _pack(self, state: State) -> None:
        state.facts["affixes"] = self._extractor.affixes
        state.facts["predefined"] = sorted(self._extractor.predefined)
        self._features.pack(state, "features")
        self._vaguer.pack(state, "vaguer")
        state.arrays.update(trigrams=self._model.trigrams, trigram_counts=self._model.counts)
        for length, table in enumerate(self._phrases, 2):
            state.arrays.update({f"{n}.{length}": a for n, a in table._asdict().items()})

    def _unpack(self, state: State) -> None:
        width, arrays = len(self.labels_), state.arrays
        self._extractor = Extractor(state.facts["affixes"], state.facts["predefined"])
        self._features = Counts.unpack(state, "features", width)
        self._vaguer = Counts.unpack(state, "vaguer", width)
        counts = arrays["trigram_counts"]
        trigrams = arrays["trigrams"].astype(np.intp).reshape(len(counts), 3)
        self._model = TagModel(trigrams, counts, width)
        self._phrases = []
        for length in range(2, LONGEST + 1):
            sources, labels, scores = (arrays[f"{name}.{length}"] for name in Phrases._fields)
            labels = labels.astype(np.int16).reshape(len(sources), length)
            self._phrases.append(Phrases(sources, labels, scores.reshape(len(sources))))
        used = np.concatenate([table.labels.ravel() for table in self._phrases])
        if ((used < 0) | (used >= width)).any() or trigrams.max() > width or counts.min() <= 0:
            raise ValueError("a label that is not the model's, or a count that is not positive")
