"""Progress bars, on standard error if that is a terminal, for what keeps people waiting."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

from taggers.progress import Progress

T = TypeVar("T")
_BAR: dict[str, Any] = {"delay": 0.3, "disable": None, "leave": False, "miniters": 0}


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Gives a function that takes the share done, from 0 to 1."""
    with tqdm(desc=label, total=1000, bar_format="{l_bar}{bar}| {remaining} left", **_BAR) as bar:

        def show(share: float) -> None:
            bar.update(int(1000 * share) - bar.n)

        yield show


def counted(items: Iterable[T], label: str, unit: str = "sentences") -> Iterator[T]:
    """For work whose end is not known."""
    yield from tqdm(items, label, bar_format=f"{{desc}}: {{n:,}} {unit}", **_BAR)
