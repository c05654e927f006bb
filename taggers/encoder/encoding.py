"""Gives sentences their vectors, computing each sentence's only once."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from taggers.base import count_words, in_groups
from taggers.encoder import archive, is_prepared, prepared_path
from taggers.encoder.cache import Cache, Vectors
from taggers.errors import TaggerError
from taggers.progress import Progress, no_progress
from taggers.records import Sentence

if TYPE_CHECKING:
    from taggers.encoder.network import Network

# Work is saved, and progress told, after about this many words.
_WORDS_AT_ONCE = 2000


class Encoder:
    """A prepared encoder. The network is loaded only when a sentence is not in the cache."""

    def __init__(self, name: str, folder: Path, *, threads: int | None = None) -> None:
        if not is_prepared(name, folder):
            raise TaggerError(f"The encoder {name} is not ready. Download or install it first.")
        self.name = name
        self._path = prepared_path(name, folder)
        # By default, half the processors: people go on working meanwhile.
        self._threads = threads or max(1, (os.cpu_count() or 1) // 2)
        manifest = archive.read_manifest(self._path)
        self._cache = Cache(folder / f"{manifest.fingerprint}.vectors", manifest.width)

    def cached(self, sentences: Sequence[Sequence[str]]) -> list[Vectors | None]:
        """Each sentence's vectors, or None where they have not been computed yet."""
        return self._cache.get(sentences)

    def encode(
        self, sentences: Sequence[Sequence[str]], progress: Progress = no_progress
    ) -> list[Vectors]:
        """For each sentence, given as its forms, an array with a row for each word."""
        wanted = [tuple(forms) for forms in sentences]
        distinct = sorted(dict.fromkeys(wanted), key=len)
        found = zip(distinct, self.cached(distinct), strict=True)
        vectors = {forms: rows for forms, rows in found if rows is not None}
        lacking = [Sentence(forms) for forms in distinct if forms not in vectors]
        total, done = count_words(lacking), 0
        for sample in in_groups(lacking, _WORDS_AT_ONCE):
            group = [tuple(sentence.forms) for sentence in sample]
            done += count_words(sample)
            computed = self._network.encode(group)
            self._cache.put(group, computed)
            vectors.update(zip(group, computed, strict=True))
            progress(done / total if total else 1.0)
        return [vectors[forms] for forms in wanted]

    @cached_property
    def _network(self) -> "Network":
        from taggers.encoder.network import Network

        return Network(self._path, self._threads)
