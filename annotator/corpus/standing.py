"""How a word stands by its current annotation, in the terms that pages show."""

from typing import NamedTuple

from annotator.corpus.models import How
from annotator.tagsets.tree import TagTree


class Standing(NamedTuple):
    version: int
    by: str
    comment: str
    # accepted, corrected or deferred. Empty for a cleared word, which shows its suggestion again.
    state: str = ""
    tag: str = ""
    code: str = ""


def standing_of(
    tree: TagTree,
    version: int,
    how: int,
    tag: int | None,
    shown: int | None,
    comment: str,
    by: str | None,
) -> Standing:
    if tag is None:
        return Standing(version, by or "", comment, "deferred" if how == How.DEFERRED else "")
    tag = tree.resolve(tag)
    state = "corrected" if shown and tree.resolve(shown) != tag else "accepted"
    return Standing(version, by or "", comment, state, str(tag), tree.code(tag))
