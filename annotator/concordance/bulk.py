"""The preview of giving one tag to all that a search finds. The page saves it as one write."""

from typing import NamedTuple

from annotator.concordance.expressions import listed
from annotator.concordance.lines import Line, lines_for
from annotator.concordance.scanning import Place
from annotator.concordance.search import Search
from annotator.corpus.models import Annotation, How, Layer

AT_ONCE = 500
_TAGGED = ("accepted", "corrected")
_ONE_BY_ONE = (How.TYPED, How.ACCEPTED, How.DEFERRED)


class Preview(NamedTuple):
    # Nobody has given them a tag, so retagging them makes new gold.
    unchecked: list[Line]
    # Their tags were imported, or given in bulk.
    wholesale: list[Line]
    # A person has looked at this very word and decided otherwise.
    decided: list[Line]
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
    other = [line for line in lines if line.word.tag != str(tag) or line.word.state not in _TAGGED]
    unchecked, wholesale, one_by_one = [], [], []
    locked = 0
    for line in other:
        if line.row.layer == Layer.ADJUDICATION and not member.is_lead:
            locked += 1
        elif line.word.token in decided:
            one_by_one.append(line)
        elif line.word.state in _TAGGED:
            wholesale.append(line)
        else:
            unchecked.append(line)
    return Preview(unchecked, wholesale, one_by_one, len(lines) - len(other), locked, place)
