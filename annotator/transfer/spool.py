"""Sentences that wait in a temporary file, between being read and being stored."""

import marshal
from collections.abc import Iterator
from typing import IO

from annotator.formats.records import Sentence, new_word


def keep(spool: IO[bytes], sentence: Sentence) -> None:
    text, words, label, extra, machine_cut = sentence
    plain = (text, [*zip(*words, strict=True)], str(label), extra, machine_cut)
    # Twice, since marshal reads anything but bytes from a file a value at a time.
    marshal.dump(marshal.dumps(plain), spool)


def take(spool: IO[bytes], count: int) -> Iterator[Sentence]:
    for _ in range(count):
        text, columns, *others = marshal.loads(marshal.load(spool))
        yield Sentence(text, list(map(new_word, zip(*columns, strict=True))), *others)
