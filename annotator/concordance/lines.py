"""Words that were found, as the grid has them, each with its context."""

from collections.abc import Mapping
from typing import NamedTuple

from annotator.corpus.contexts import context_at
from annotator.grid.rows import Row, Word, rows_for
from annotator.projects.models import Member

CONTEXT_WORDS = 8


class Line(NamedTuple):
    row: Row
    word: Word
    before: str
    after: str


def lines_for(member: Member, tokens: Mapping[int, int]) -> list[Line]:
    """For tokens that may be seen, each with its sentence."""
    lines = {}
    for row in rows_for(member, {*tokens.values()}, only=tokens):
        forms = [word.form for word in row.words]
        for at, word in enumerate(row.words):
            if word.token in tokens:
                before, _form, after = context_at(forms, at, CONTEXT_WORDS)
                lines[word.token] = Line(row, word, before, after)
    return [lines[token] for token in tokens if token in lines]
