"""A result, some lines at a time: as they are found, or sorted."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.concordance.expressions import AFTER, BEFORE, beside, listed
from annotator.concordance.lines import Line, lines_for
from annotator.concordance.scanning import Place
from annotator.concordance.search import CANDIDATES, FIRST_CANDIDATES, Search
from annotator.corpus.models import Token
from annotator.corpus.visibility import visible_tokens
from annotator.tagsets.tree import TagTree

MORE_LINES = 100
SORTED_AT_ONCE = 500
_SORT_WORDS = 2


class Onward(NamedTuple):
    """How far a page has come. It holds this itself, so edits made meanwhile skip no line."""

    place: Place = ()
    # Words that are found, and wait for enough others to be sorted with.
    gathered: Sequence[int] = ()
    # Words that are sorted, but not yet shown.
    pending: Sequence[int] = ()
    # The lines that are still lacking, when the page asks for more by itself.
    room: int | None = None


class Page(NamedTuple):
    lines: list[Line]
    # None at the end.
    onward: Onward | None
    # These are the first of the lines that were sorted together, and more matches follow those.
    begins_part: bool = False
    # These are the last of them.
    ends_part: bool = False


def next_page(search: Search, sort: str, onward: Onward) -> Page:
    room, place = onward.room or MORE_LINES, onward.place
    if onward.pending:
        order = [*onward.pending]
        tokens = _still_visible(search, order[:room])
    elif sort:
        tokens = _still_visible(search, onward.gathered)
        found, reached = search.find(SORTED_AT_ONCE - len(tokens), place)
        tokens |= found
        if reached and len(tokens) < SORTED_AT_ONCE:
            return Page([], Onward(reached, gathered=[*tokens], room=room))
        order, place = _sorted([*tokens], sort, search), reached or ()
    else:
        tokens, reached = search.find(room, place, CANDIDATES if place else FIRST_CANDIDATES)
        order, place = [*tokens], reached or ()
    lines = lines_for(search.member, {pk: tokens[pk] for pk in order[:room] if pk in tokens})
    lacking = room - len(order) if len(order) < room else None
    rest = Onward(place, pending=order[room:], room=lacking) if place or order[room:] else None
    in_parts = bool(sort and place)
    return Page(lines, rest, in_parts and not onward.pending, in_parts and not order[room:])


def _still_visible(search: Search, tokens: Sequence[int]) -> dict[int, int]:
    """Of the tokens that a page sent back, each with its sentence."""
    if not tokens:
        return {}
    visible = visible_tokens(search.member.project).filter(pk__in=listed(tokens))
    sentences = dict(visible.values_list("pk", "sentence"))
    return {token: sentences[token] for token in tokens if token in sentences}


def _sorted(tokens: list[int], by: str, search: Search) -> list[int]:
    """By `word`, `tag`, or the words `before` or `after`, nearest first. Ties keep their order."""
    rows = Token.objects.filter(pk__in=listed(tokens))
    if by == "tag":
        golds, tree = list(rows.values_list("pk", "gold")), TagTree.of(search.member.project)
        keys = {pk: [tree.code(gold) if gold else ""] for pk, gold in golds}
    else:
        side = BEFORE if by == "before" else AFTER
        neighbours = [beside(side, "key", skipped) for skipped in range(_SORT_WORDS)]
        found = rows.values_list("pk", *(["word_type__key"] if by == "word" else neighbours))
        keys = {pk: [key or "" for key in texts] for pk, *texts in found}
    return sorted(tokens, key=keys.__getitem__)
