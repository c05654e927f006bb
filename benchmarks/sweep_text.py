"""Real text of any length: a corpus over and over, with its rare words new each time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from benchmarks.corpora import read_corpus
from benchmarks.scale_corpus import form
from taggers.base import in_groups
from taggers.records import Sentence

GOLD_SHARE = 0.7
DOCUMENT_WORDS = 20_000


class Text:
    def __init__(self, folder: Path, words: int) -> None:
        self.words = words
        self.sentences = _first(words)
        self.whole = write_vertical(folder / "whole.tsv", self.sentences)
        self.forms = folder / "forms.txt"
        self.forms.write_text("".join("\n".join(s.forms) + "\n\n" for s in self.sentences), "utf-8")
        self.raw = folder / "raw.txt"
        self.raw.write_text("".join(" ".join(s.forms) + "\n" for s in self.sentences), "utf-8")
        gold = next(in_groups(self.sentences, int(words * GOLD_SHARE)))
        self.gold = [
            write_vertical(folder / f"gold-{number}.tsv", document)
            for number, document in enumerate(in_groups(gold, DOCUMENT_WORDS))
        ]
        self.rest = write_vertical(folder / "rest.tsv", self.sentences[len(gold) :])


def write_vertical(path: Path, sentences: Iterable[Sentence]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for forms, tags, _vectors in sentences:
            file.writelines(f"{word}\t{tag}\n" for word, tag in zip(forms, tags or (), strict=True))
            file.write("\n")
    return path


def _first(words: int) -> Sequence[Sentence]:
    sentences = []
    for sentence in _endless():
        sentences.append(sentence)
        words -= len(sentence.forms)
        if words <= 0:
            break
    return sentences


def _endless() -> Iterator[Sentence]:
    # Two letters leave a tag set of the usual size.
    corpus = [s._replace(tags=[str(t)[:2] for t in s.tags or ()]) for s in read_corpus("gd_arcosg")]
    uses = Counter(word for sentence in corpus for word in sentence.forms)
    yield from corpus
    for start in map(form, count()):
        for sentence in corpus:
            forms = [start + word if uses[word] == 1 else word for word in sentence.forms]
            yield sentence._replace(forms=forms)
