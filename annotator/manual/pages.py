"""The pages of docs/, as markup."""

import re
from functools import cache
from typing import NamedTuple

from markdown import markdown

from annotator.paths import DOCS

GUIDES = ("annotators", "leads", "transfer", "tagsets", "search", "quality", "backups")


class Entry(NamedTuple):
    name: str
    title: str


@cache
def contents() -> tuple[list[Entry], list[Entry]]:
    """The guides, and then the reference pages."""
    reference = [_entry(path.stem) for path in DOCS.glob("*.md") if path.stem not in GUIDES]
    return [*map(_entry, GUIDES)], sorted(reference, key=lambda entry: entry.title)


@cache
def markup(name: str) -> str:
    """It links to other pages as their neighbour."""
    text = markdown(_source(name), extensions=["fenced_code", "tables", "toc"])
    text = re.sub(r'href="(\w+)\.md', r'href="../\1/', text)
    # What scrolls must take the focus, to be scrolled from the keyboard.
    return text.replace("<pre>", '<pre tabindex="0">')


def _entry(name: str) -> Entry:
    return Entry(name, _source(name).partition("\n")[0].removeprefix("# "))


def _source(name: str) -> str:
    return (DOCS / f"{name}.md").read_text("utf-8")
