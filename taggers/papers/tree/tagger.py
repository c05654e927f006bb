"""A hidden Markov model whose parts are TreeTagger's: a decision tree, a lexicon, affix trees."""

import numpy as np

from taggers.base import Floats, State
from taggers.papers.base import Allowed, PaperTagger
from taggers.papers.counts import Counts, logarithms, shares, smoothed, softmax
from taggers.papers.text import Numbers, Text
from taggers.papers.tree.affixes import follow, learn_tree
from taggers.papers.tree.contexts import Transitions, learn_transitions
from taggers.papers.tree.viterbi import best_paths
from taggers.progress import Progress
from taggers.records import Resources

# The decoder weighs this many of each word's likeliest tags.
_CANDIDATES = 6
# In words: the weight of a known word's affixes, and of its uses in other letter case.
_AFFIX_WEIGHT, _CASE_WEIGHT = 0.3, 1.0
_NUMBER, _SYMBOL = "0", "."


class TreeTagger(PaperTagger):
    name = "tree"

    def _learn(self, text: Text, labels: Numbers, resources: Resources, report: Progress) -> None:
        width = len(self.labels_)
        self._transitions = learn_transitions(*text.trigrams(labels, width), width)
        report(0.5)
        self._cased = Counts.of(_cased(text), text.type_of, labels, width)
        # Words count once each, since a new word is like the rare ones and not the common ones.
        names = list(self._cased.rows)
        rows, tags = self._cased.pairs()
        words = [names[row] for row in rows.tolist()]
        kept = np.flatnonzero(self._open(words)[np.arange(len(words)), tags])
        words = [words[number] for number in kept.tolist()]
        self._prefixes = learn_tree(words, tags[kept], width)
        self._suffixes = learn_tree(list(map(_from_the_end, words)), tags[kept], width)

    def _guess(self, text: Text, allowed: Allowed) -> Floats:
        lexical = (self._lexical(text)[text.type_of] + np.float32(1e-12) * self._prior) * allowed
        count = min(_CANDIDATES, len(self.labels_))
        candidates = np.argpartition(-lexical, count - 1, 1)[:, :count]
        scores = logarithms(np.take_along_axis(lexical, candidates, 1) / self._prior[candidates])
        guesses = np.zeros_like(lexical)
        best = best_paths(text, candidates, scores, self._transitions)
        np.put_along_axis(guesses, candidates, softmax(best), 1)
        return guesses

    def _lexical(self, text: Text) -> Floats:
        """Each type's probability of each label, whatever its neighbours."""
        words = _cased(text)
        open_ = self._open(words)
        start = shares(self._prior * open_)
        by_shape = np.maximum(follow(self._prefixes, words, start, depth=1), np.float32(1e-20))
        by_suffix = follow(self._suffixes, list(map(_from_the_end, words)), start)
        by_prefix = follow(self._prefixes, words, start)
        new = shares(by_suffix * by_prefix / by_shape)
        seen, listed = self._words.dense(text.keys), self._listed.dense(text.keys)
        in_file = listed.any(1)
        new[in_file] = shares((listed > 0) * (new + self._prior))[in_file]
        cased = self._cased.dense(words)
        # A capital within a sentence may make a name of any word.
        renamed = ~cased.any(1) & np.array([word[0] == "A" for word in words])
        seen[renamed] = shares(seen[renamed]) * np.float32(_AFFIX_WEIGHT)
        return smoothed(cased, smoothed(seen, new, _AFFIX_WEIGHT), _CASE_WEIGHT)

    def _open(self, words: list[str]) -> Allowed:
        """The labels that each may have if it is new. Numbers and symbols may have any."""
        closed = self.labels_.closed()
        exempt = np.array([word[0] in (_NUMBER, _SYMBOL) for word in words], bool)
        open_: Allowed = ~closed | closed.all() | exempt[:, None]
        return open_

    def _pack(self, state: State) -> None:
        state.arrays.update(self._transitions._asdict())
        self._cased.pack(state, "cased")
        self._prefixes.pack(state, "prefixes")
        self._suffixes.pack(state, "suffixes")

    def _unpack(self, state: State) -> None:
        width = len(self.labels_)
        self._cased, self._prefixes, self._suffixes = (
            Counts.unpack(state, name, width) for name in ("cased", "prefixes", "suffixes")
        )
        leaves = state.arrays["leaves"].astype(np.int32).reshape(width + 1, width + 1)
        scores = state.arrays["scores"].astype(np.float32).reshape(-1, width + 1)
        if leaves.min() < 0 or leaves.max() >= len(scores):
            raise ValueError("a leaf without probabilities")
        self._transitions = Transitions(leaves, scores)


def _cased(text: Text) -> list[str]:
    """Each type's key, after a character for its shape."""
    return [_shape(*type_) + key for type_, key in zip(text.types, text.keys, strict=True)]


def _shape(form: str, first: bool) -> str:
    if form[:1].isupper():
        return "S" if first else "A"
    if any(map(str.isdigit, form)):
        return _NUMBER
    return "a" if any(map(str.isalpha, form)) else _SYMBOL


def _from_the_end(word: str) -> str:
    return word[0] + word[:0:-1]
