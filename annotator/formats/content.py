"""A file's bytes, in memory or on disk, read a block at a time so that its size costs nothing."""

import io
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from annotator.formats import limits

BLOCK_BYTES = 1 << 16

# An open file must be able to seek.
Content = bytes | IO[bytes]


def as_file(content: Content) -> IO[bytes]:
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    file.seek(0)
    return file


def size_of(content: Content) -> int:
    return as_file(content).seek(0, io.SEEK_END)


def blocks(content: Content) -> Iterator[bytes]:
    """From the start. It keeps its own place, so several may go through one file at once."""
    file = as_file(content)
    while block := file.read(BLOCK_BYTES):
        place = file.tell()
        yield block
        file.seek(place)


@contextmanager
def on_disk(path: Path, name: str) -> Iterator[Path]:
    """The file, or a copy of a pipe, which can be read only once. `-` is standard input."""
    is_input = str(path) == "-"
    if not is_input and path.is_file():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        source = nullcontext(sys.stdin.buffer) if is_input else path.open("rb")
        with source as pipe, copy.open("wb") as file:
            while block := pipe.read(BLOCK_BYTES):
                file.write(block)
                limits.check_file_size(file.tell(), name)
        yield copy
