"""Reporting how far long work has come, as a share from 0 to 1."""

from collections.abc import Callable

Progress = Callable[[float], None]


def no_progress(share: float) -> None:
    """For callers that show none."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Lets one step report from 0 to 1 on its own stretch of the bar."""
    return lambda share: progress(start + share * (end - start))
