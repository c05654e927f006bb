"""The sweep's timings, and what each interface is allowed."""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from benchmarks.targets import Targets

# Seconds. A job has a progress bar, and so has a command unless its row is a "silent command".
# Hashing a password is slow on purpose, and a program that calls has no use for a bar.
LIMITS = {"page": 0.1, "start of download": 1, "silent command": 1}


class Row(NamedTuple):
    interface: str
    name: str


class Timings:
    """At one size. What was timed several times counts with its median."""

    def __init__(self) -> None:
        self.seconds: dict[Row, list[float]] = defaultdict(list)

    def add(self, interface: str, name: str, seconds: float) -> None:
        self.seconds[Row(interface, name)].append(seconds)

    @contextmanager
    def timing(self, interface: str, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.add(interface, name, time.perf_counter() - started)


class Table:
    def __init__(self, sizes: Sequence[int]) -> None:
        self._columns = {words: Timings() for words in sizes}

    def column(self, words: int) -> Timings:
        return self._columns[words]

    def show(self) -> None:
        """What has a limit comes first, by its share of that limit."""
        print(*(f"{words:>11,}" for words in self._columns), " words; times in ms")
        for row, _worst in self._worst_first():
            times = (self._median(row, words) for words in self._columns)
            print(*(f"{1000 * t:>11,.0f}" if t else " " * 11 for t in times), "", ": ".join(row))
        print()

    def judge(self, targets: Targets) -> None:
        for interface, limit in LIMITS.items():
            rows = [(row, t) for row, t in self._worst_first() if row.interface == interface]
            # Each that misses, or else the slowest.
            for row, seconds in [(row, t) for row, t in rows if t > limit] or rows[:1]:
                name = f"{interface}: {row.name}, ms"
                targets.at_most(name, 1000 * seconds, 1000 * limit, form=",.0f")

    def _median(self, row: Row, words: int) -> float:
        return statistics.median(self._columns[words].seconds.get(row, [0]))

    def _worst_first(self) -> list[tuple[Row, float]]:
        rows = {row for column in self._columns.values() for row in column.seconds}
        worst = {row: max(self._median(row, words) for words in self._columns) for row in rows}

        def badness(row: Row) -> tuple[bool, float]:
            return row.interface in LIMITS, worst[row] / LIMITS.get(row.interface, 1)

        return [(row, worst[row]) for row in sorted(rows, key=badness, reverse=True)]
