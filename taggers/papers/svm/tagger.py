"""One machine for each tag, against all the others. Each word takes the tag of the surest."""

import warnings

import numpy as np
from scipy.sparse import csr_array, vstack

from taggers.base import Floats, State
from taggers.crf.hashing import Index, Rows
from taggers.papers.base import Allowed, PaperTagger
from taggers.papers.counts import pack_table, softmax, unpack_table
from taggers.papers.svm.features import TAG, Features, Template, ambiguity_classes, templates
from taggers.papers.text import UNDECIDED, Numbers, Text
from taggers.progress import Progress
from taggers.records import Resources

_COST = 0.1
_TOLERANCE = 0.1
# Turns margins into shares for ranking.
_SHARPNESS = np.float32(4)
_SMALLEST_WEIGHT = 1e-4


class SvmTagger(PaperTagger):
    name = "svm"

    def _learn(self, text: Text, labels: Numbers, resources: Resources, report: Progress) -> None:
        # It takes seconds to import, and tagging does without it.
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        # A word met once would have its own tag for a class, and nothing would learn to guess.
        familiar = self._words.only(self._words.totals() > 1)
        features = Features(text, ambiguity_classes(text, familiar, self._listed))
        words = np.flatnonzero(labels != UNDECIDED)
        self._index = Index()
        found = self._index.add(features.of(words, self._templates(), labels))
        examples = self._matrix(found).astype(np.float64)
        machine = LinearSVC(C=_COST, tol=_TOLERANCE, dual=True, fit_intercept=False, random_state=0)
        rows = []
        for label in range(len(self.labels_)):
            own = labels[words] == label
            if own.any() and not own.all():
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    weights = machine.fit(examples, own).coef_.astype(np.float32)
                weights[abs(weights) < _SMALLEST_WEIGHT] = 0
            else:
                weights = np.zeros((1, len(self._index)), np.float32)
                weights[0, 0] = 1 if own.any() else -1
            rows.append(csr_array(weights))
            report((label + 1) / len(self.labels_))
        self._weights = csr_array(vstack(rows).T)

    def _guess(self, text: Text, allowed: Allowed) -> Floats:
        features = Features(text, ambiguity_classes(text, self._words, self._listed))
        every = self._templates()
        on_tags = {number: parts for number, parts in every.items() if parts[0].kind == TAG}
        others = {number: parts for number, parts in every.items() if number not in on_tags}
        labels = np.full(len(text), UNDECIDED)

        def margins(words: Numbers, chosen: dict[int, Template]) -> Floats:
            rows = self._index.find(features.of(words, chosen, labels))
            return (self._matrix(rows) @ self._weights).toarray()

        # Both parts of the sum hold the bias.
        scores = margins(np.arange(len(text)), others) - self._weights[[0]].toarray()
        scores[~allowed] = -np.inf
        for step in text.steps():
            scores[step] += margins(step, on_tags)
            labels[step] = scores[step].argmax(1)
        return softmax(scores * _SHARPNESS)

    def _templates(self) -> dict[int, Template]:
        window, ambiguity, lexical = (self.switches[n] for n in ("window", "ambiguity", "lexical"))
        chosen = templates(int(window), ambiguity=bool(ambiguity), lexical=bool(lexical))
        return dict(enumerate(chosen))

    def _matrix(self, rows: Rows) -> "csr_array[np.float32]":
        """A row for each word and a column for each feature. Column 0, the bias, is always on."""
        bias = np.zeros((len(rows), 1), np.int32)
        present = np.hstack([bias == 0, rows > 0])
        columns = np.hstack([bias, rows])[present]
        starts = np.append(0, np.cumsum(present.sum(1))).astype(np.int32)
        cells = np.ones(len(columns), np.float32), columns, starts
        return csr_array(cells, shape=(len(rows), len(self._index)))

    def _pack(self, state: State) -> None:
        state.arrays["features"] = self._index.hashes
        pack_table(self._weights, state, "weights")

    def _unpack(self, state: State) -> None:
        self._index = Index(state.arrays["features"].astype(np.uint64))
        self._weights = unpack_table(state, "weights", len(self._index), len(self.labels_))
