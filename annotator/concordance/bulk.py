"""The preview of giving one tag to all that a search finds. The page saves it as one write."""

from typing import NamedTuple

from annotator.concordance.expressions import listed
from annotator.concordance.lines import Line, lines_for
from annotator.concordance.scanning import Place
from annotator.concordance.search import Search
from annotator.corpus.models import Annotation, How, Layer

AT_ONCE = 500
_ONE_BY_ONE = (How.TYPED, How.ACCEPTED, How.DEFERRED)


class Change(NamedTuple):
    line: Line
    # False if a person has looked at this very word and decided otherwise.
    ticked: bool


class Preview(NamedTuple):
    # Those that are not ticked come first.
    changes: list[Change]
    # People have given them the tag already.
    unchanged: int
    # Two people have tagged them, and this person is no lead.
    locked: int
    place: Place | None


def preview(search: Search, tag: int, after: Place) -> Preview:
    member = search.member
    tokens, place = search.find(AT_ONCE, after)
    lines = lines_for(member, tokens)
    decisions = Annotation.objects.filter(
        token__in=listed(tokens), current=True, how__in=_ONE_BY_ONE
    )
    decided = {*decisions.values_list("token", flat=True)}
    other = [
        line
        for line in lines
        if line.word.tag != str(tag) or line.word.state not in ("accepted", "corrected")
    ]
    changes = [
        Change(line, line.word.token not in decided)
        for line in other
        if member.is_lead or line.row.layer != Layer.ADJUDICATION
    ]
    changes.sort(key=lambda change: change.ticked)
    return Preview(changes, len(lines) - len(other), len(other) - len(changes), place)
