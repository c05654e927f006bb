"""The list of deferred words, where a lead answers by tagging them or by a comment."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.corpus.models import Annotation, How
from annotator.corpus.visibility import visible_tokens
from annotator.grid.palette import palette
from annotator.grid.requests import ids_in
from annotator.grid.rows import Row, rows_for
from annotator.projects.access import for_role
from annotator.projects.models import Member, Project, Role
from annotator.tagsets.tree import TagTree

PAGE = 25


class Thread(NamedTuple):
    token: int
    form: str
    # From the first deferral on, each with its tag's code.
    entries: list[tuple[Annotation, str]]


def deferrals(project: Project, *, waiting: bool) -> QuerySet[Annotation]:
    """The last deferral of each word that is still waiting, or else of each that is gold now."""
    visible = visible_tokens(project).filter(pk=OuterRef("token"), gold__isnull=waiting)
    rows = Annotation.objects.filter(Exists(visible), how=How.DEFERRED)
    later = Annotation.objects.filter(token=OuterRef("token"), pk__gt=OuterRef("pk"))
    return (
        rows.filter(current=True)
        if waiting
        else rows.exclude(Exists(later.filter(how=How.DEFERRED)))
    )


def answered_for(member: Member, since: datetime) -> int:
    """How many of the person's questions someone else has lately answered with a tag."""
    answers = Annotation.objects.filter(
        token=OuterRef("token"), current=True, tag__isnull=False, action__at__gte=since
    ).exclude(user=member.user)
    gold = visible_tokens(member.project).filter(pk=OuterRef("token"), gold__isnull=False)
    asked = Annotation.objects.filter(Exists(answers), Exists(gold), how=How.DEFERRED)
    return asked.filter(user=member.user).values("token").distinct().count()


@for_role(Role.VIEWER)
def questions(request: HttpRequest, member: Member) -> HttpResponse:
    answered = "answered" in request.GET
    found = deferrals(member.project, waiting=not answered).select_related("token").order_by("-pk")
    if before := ids_in(request.GET.getlist("before")):
        found = found.filter(pk__lt=before[0])
    page = list(found[: PAGE + 1])
    context = {
        "answered": answered,
        "items": _with_threads(member, page[:PAGE]),
        "before": page[PAGE - 1].pk if len(page) > PAGE else None,
        "editable": member.may_tag,
        "palette": palette(member.project),
    }
    return render(request, "grid/questions.html", context)


def _with_threads(member: Member, page: list[Annotation]) -> list[tuple[Row, list[Thread]]]:
    tree = TagTree.of(member.project)
    threads = {(row.token_id, row.layer): Thread(row.token_id, row.token.form, []) for row in page}
    history = Annotation.objects.filter(token__in=[row.token_id for row in page])
    for entry in history.select_related("action__user").order_by("version"):
        thread = threads.get((entry.token_id, entry.layer))
        if thread is not None and (thread.entries or entry.how == How.DEFERRED):
            thread.entries.append((entry, tree.code(entry.tag_id) if entry.tag_id else ""))
    by_sentence: dict[int, list[Thread]] = {}
    for row in page:
        by_sentence.setdefault(row.token.sentence_id, []).append(threads[row.token_id, row.layer])
    return [(row, by_sentence[row.id]) for row in rows_for(member, by_sentence)]
