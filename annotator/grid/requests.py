"""What the grid's scripts ask for, besides saving."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render

from annotator.corpus.models import Token
from annotator.corpus.visibility import visible_tokens
from annotator.grid.alike import words_alike
from annotator.grid.rows import rows_for
from annotator.grid.word_details import earlier_forms, earlier_uses, history
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.rounds.learning import learning_jobs
from annotator.tagsets.tree import TagTree
from taggers.segmenter.clusters import clusters

MAX_IDS = 200


@for_role(Role.VIEWER)
def suggestions(request: HttpRequest, member: Member) -> HttpResponse:
    """While the tagger is learning, the answer only names the run to ask about next.

    In a team it never stops, so a page waits for that one run, not for them all.
    """
    jobs = learning_jobs(member.project)
    awaited = ids_in(request.GET.getlist("awaited")) or jobs
    if under_way := set(awaited) & set(jobs):
        return JsonResponse({"awaited": max(under_way), "words": []})
    rows = rows_for(member, ids_in(request.GET.getlist("sentence")))
    return JsonResponse({"words": [word._asdict() for row in rows for word in row.words]})


@for_role(Role.VIEWER)
def word(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    token = _token(member, pk)
    tree = TagTree.of(member.project)
    context = {
        "token": token,
        "earlier_forms": earlier_forms(token),
        "uses": earlier_uses(member, token, tree),
        "history": [(row, row.tag_id and tree.code(row.tag_id)) for row in history(member, token)],
    }
    return render(request, "grid/word.html", context)


@for_role(Role.ANNOTATOR)
def alike(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    token = _token(member, pk)
    found = words_alike(member, token, request.GET.get("was", ""))
    return JsonResponse({"words": [word._asdict() for word in found]})


@for_role(Role.ANNOTATOR)
def letters(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """The pieces between which a word may be cut."""
    return JsonResponse({"letters": clusters(_token(member, pk).form)})


def _token(member: Member, pk: int) -> Token:
    return get_object_or_404(visible_tokens(member.project, sealed_too=True), pk=pk)


def ids_in(values: list[str]) -> list[int]:
    return [int(value) for value in values[:MAX_IDS] if value.isdecimal() and len(value) < 19]
