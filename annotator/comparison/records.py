"""What passes between the site and the process that holds a model."""

from typing import NamedTuple


class NotLoaded(Exception):
    """The process needs the model's file, which is too large to be sent every time."""


class Model(NamedTuple):
    # In storage. No two models have the same.
    name: str
    # Each tag's id in the file, with its code today, so that tags since merged are one.
    codes: tuple[tuple[str, str], ...]
    language: str


class Tagged(NamedTuple):
    form: str
    # Codes, each with its percent, the likeliest first.
    choices: list[tuple[str, float]]
    known: bool
