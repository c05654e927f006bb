"""Where a command's result goes."""

import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path


def write_whole(chunks: Iterable[bytes], path: Path | None) -> None:
    """To a file or to standard output, and only when complete: half never passes for whole."""
    with tempfile.TemporaryFile() as whole:
        whole.writelines(chunks)
        whole.seek(0)
        with path.open("wb") if path else nullcontext(sys.stdout.buffer) as out:
            shutil.copyfileobj(whole, out)
            out.flush()
