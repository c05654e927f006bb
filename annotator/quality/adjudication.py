"""The queue of sentences on which two people disagree, in the grid."""

from collections import defaultdict
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.corpus.models import Layer
from annotator.corpus.reading import current_annotations
from annotator.corpus.visibility import disputed_sentences
from annotator.grid.palette import palette
from annotator.grid.requests import ids_in
from annotator.grid.rows import Row, rows_for
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.tagsets.tree import TagTree

PAGE = 25


class Choice(NamedTuple):
    # The key that takes it in the grid, or 0 for none.
    key: int
    person: str
    # Empty if they deferred the word.
    code: str
    comment: str


class Dispute(NamedTuple):
    token: int
    form: str
    choices: list[Choice]


@for_role(Role.LEAD)
def adjudicate(request: HttpRequest, member: Member) -> HttpResponse:
    disputed = disputed_sentences(member.project)
    after = max(ids_in(request.GET.getlist("after")), default=0)
    # Sorted here, so that the database uses the index of disputes and not that of all sentences.
    waiting = sorted(disputed.values_list("pk", flat=True))
    page = [pk for pk in waiting if pk > after][:PAGE]
    context = {
        "items": _with_disputes(member, page),
        "count": len(waiting),
        "after": page[-1] if page else None,
        "editable": True,
        "palette": palette(member.project),
    }
    return render(request, "quality/adjudication.html", context)


def _with_disputes(member: Member, sentences: list[int]) -> list[tuple[Row, list[Dispute]]]:
    tree = TagTree.of(member.project)
    choices: dict[int, list[Choice]] = defaultdict(list)
    both = current_annotations(sentences).filter(layer__in=(Layer.MAIN, Layer.SECOND))
    fields = ("token", "user__username", "tag", "comment")
    for token, person, tag, comment in both.order_by("layer").values_list(*fields):
        key = 1 + sum(bool(earlier.key) for earlier in choices[token]) if tag else 0
        choices[token].append(Choice(key, person or "", tree.code(tag) if tag else "", comment))
    return [
        (
            row,
            [
                Dispute(word.token, word.form, choices[word.token])
                for word in row.words
                if "disputed" in word.marks.split() or word.state in ("blank", "suggested")
            ],
        )
        for row in rows_for(member, sentences)
    ]
