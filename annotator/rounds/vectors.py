"""Giving sentences the vectors of the project's encoder."""

from collections.abc import Sequence
from functools import lru_cache

from annotator import paths
from annotator.projects.models import Project
from taggers.encoder import is_prepared
from taggers.encoder.encoding import Encoder
from taggers.progress import Progress, no_progress
from taggers.records import Sentence

# Vectors take 1.5 kB a word in memory. Beyond this, the plain tagger serves.
MOST_WORDS = 500_000


def encoder_of(project: Project) -> Encoder | None:
    """None until it has been downloaded and prepared."""
    ready = project.encoder and is_prepared(project.encoder, paths.encoders())
    return _encoder(project.encoder) if ready else None


def with_vectors(
    project: Project,
    sentences: Sequence[Sentence],
    progress: Progress = no_progress,
    *,
    patience: int = MOST_WORDS,
) -> list[Sentence]:
    """All with vectors, or else all as they were.

    They get none if the encoder is not ready, or would have more than `patience` words to encode.
    """
    encoder = encoder_of(project)
    words = [sentence.forms for sentence in sentences]
    if not encoder or sum(map(len, words)) > MOST_WORDS:
        return list(sentences)
    vectors = encoder.cached(words)
    lacking = [index for index, rows in enumerate(vectors) if rows is None]
    if sum(len(words[index]) for index in lacking) > patience:
        return list(sentences)
    made = encoder.encode([words[index] for index in lacking], progress)
    for index, rows in zip(lacking, made, strict=True):
        vectors[index] = rows
    return [s._replace(vectors=rows) for s, rows in zip(sentences, vectors, strict=True)]


def encoder_behind(project: Project, sentences: Sequence[Sentence]) -> str | None:
    """The name for `Resources.encoder`, if `with_vectors` gave these any."""
    return project.encoder if sentences and sentences[0].vectors is not None else None


@lru_cache(maxsize=1)
def _encoder(name: str) -> Encoder:
    return Encoder(name, paths.encoders())
