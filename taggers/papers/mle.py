"""The Persian paper's tagger: each word takes the tag that it has had most often."""

from collections.abc import Iterator

import numpy as np

from taggers.base import Floats, State
from taggers.folding import fold
from taggers.papers.base import Allowed, PaperTagger
from taggers.papers.counts import Counts, shares, smoothed
from taggers.papers.text import Numbers, Text
from taggers.progress import Progress
from taggers.records import Resources

DEFAULT_TAG, NOUN_TAG = "DEFAULT", "N_SING"
_SHORTEST_STEM = 2
# How many words of the fallback's tag an affix's evidence is weighed against.
_CAUTION = 1


class MleTagger(PaperTagger):
    """The switch `unknown` is the fallback for a new word, and `affixes` is the paper's PRE-POST.

    The paper does not list each affix's tag, so it is learnt: the one that most words with the
    affix have. A word with several affixes follows the one whose words agree most.
    """

    name = "mle"

    def _extra_tags(self) -> list[str]:
        return [DEFAULT_TAG] if self.switches["unknown"] == "default" else []

    def _learn(self, text: Text, labels: Numbers, resources: Resources, report: Progress) -> None:
        self._fallback = self._choose_fallback(resources)
        rules = resources.affixes if self.switches["affixes"] else ()
        wanted = {_name(fold(form), kind) for form, kind in rules if kind != "infix"}
        self._longest = max(map(len, wanted), default=0)
        keys = list(self._words.rows)
        rows, tags = self._words.pairs()
        found = [
            (name, tag)
            for row, tag in zip(rows.tolist(), tags.tolist(), strict=True)
            for name in self._ends(keys[row])
            if name in wanted
        ]
        names, chosen = [name for name, _ in found], np.array([t for _, t in found], np.intp)
        self._affixes = Counts.of(names, np.arange(len(found)), chosen, len(self.labels_))

    def _choose_fallback(self, resources: Resources) -> int:
        """Without word from the tag set, a noun's code starts with N, as in nearly every set."""
        names = self.labels_.names
        for wanted in (
            self._extra_tags(),
            [NOUN_TAG],
            resources.nouns,
            [name for name in names if name.startswith(("N", "n"))],
        ):
            if (among := np.array([name in wanted for name in names])).any():
                return int((self._prior * among).argmax())
        return int(self._of_new_words().argmax())

    def _of_new_words(self) -> Floats:
        """The share of the lexicon's words that have each tag."""
        counts = np.bincount(self._words.pairs()[1], minlength=len(self.labels_))
        return shares(counts.astype(np.float32))

    def _guess(self, text: Text, allowed: Allowed) -> Floats:
        guesses = shares(self._words.dense(text.keys))
        fallback = self._of_new_words()
        fallback[self._fallback] += 1.01
        by_affix = shares(self._affixes.table.toarray())
        agreement = smoothed(self._affixes.table.toarray(), self._prior, _CAUTION).max(1)
        by_affix[-1], agreement[-1] = shares(fallback), 0
        for number in np.flatnonzero(~guesses.any(1)).tolist():
            rows = self._affixes.find(["", *self._ends(text.keys[number])])
            guesses[number] = by_affix[rows[agreement[rows].argmax()]]
        return guesses[text.type_of]

    def _ends(self, key: str) -> Iterator[str]:
        for length in range(1, min(self._longest, len(key) - _SHORTEST_STEM + 1)):
            yield _name(key[:length], "prefix")
            yield _name(key[-length:], "suffix")

    def _pack(self, state: State) -> None:
        state.facts["fallback"] = self._fallback
        self._affixes.pack(state, "affixes")

    def _unpack(self, state: State) -> None:
        self._fallback = range(len(self.labels_))[state.facts["fallback"]]
        self._affixes = Counts.unpack(state, "affixes", len(self.labels_))
        self._longest = max(map(len, self._affixes.rows), default=0)


def _name(affix: str, kind: str) -> str:
    return ("~" if kind == "prefix" else "+") + affix
