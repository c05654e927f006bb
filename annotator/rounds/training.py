"""Training the project's tagger on all its gold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from annotator.projects.models import Project
from annotator.rounds.examples import Example, resources
from annotator.rounds.vectors import encoder_behind, with_vectors
from annotator.tagsets.tree import TagTree
from taggers.base import Tagger
from taggers.catalog import DEFAULT, make_tagger
from taggers.progress import Progress, no_progress, part_of
from taggers.records import Sentence

# Words that a round waits to have encoded, at about a thousand a second. Usually there are none.
PATIENCE = 50_000


class Trained(NamedTuple):
    tagger: Tagger
    # What it is to tag, with vectors if it takes them.
    batch: list[Example]

    @classmethod
    def of(cls, tagger: Tagger, batch: Sequence[Example], encoded: Sequence[Sentence]) -> Self:
        """The batch's sentences are the last of `encoded`."""
        pairs = zip(batch, encoded[len(encoded) - len(batch) :], strict=True)
        return cls(tagger, [example._replace(sentence=sentence) for example, sentence in pairs])


def wants_encoder(project: Project) -> bool:
    return bool(project.encoder) and project.tagger == DEFAULT


def train(
    project: Project,
    tree: TagTree,
    gold: Sequence[Sentence],
    batch: Sequence[Example],
    progress: Progress = no_progress,
    *,
    patience: int,
) -> Trained:
    """With the encoder, if no more than `patience` words have yet to be encoded."""
    sentences = [*gold, *(example.sentence for example in batch)]
    if wants_encoder(project):
        sentences = with_vectors(project, sentences, part_of(progress, 0, 0.5), patience=patience)
    known = replace(
        resources(project, tree, with_text=True), encoder=encoder_behind(project, sentences)
    )
    tagger = make_tagger(project.tagger).fit(
        sentences[: len(gold)],
        resources=known,
        progress=part_of(progress, 0.5, 1) if known.encoder else progress,
    )
    return Trained.of(tagger, batch, sentences)
