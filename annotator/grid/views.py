"""The pages that show the grid."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.corpus.models import Layer
from annotator.database.moment import one_moment
from annotator.grid.palette import palette
from annotator.grid.requests import ids_in
from annotator.grid.rows import Row, rows_for
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.rounds.doubts import Doubts, doubts_in
from annotator.rounds.models import Portion, Round
from annotator.rounds.portions import sentences_of
from annotator.rounds.status import preparing_job
from annotator.workflow.next_work import next_work


@for_role(Role.ANNOTATOR)
@require_POST
def resume(request: HttpRequest, member: Member) -> HttpResponse:
    """With nothing to do, the project's page says why."""
    return redirect(next_work(member) or member.project)


@for_role(Role.VIEWER)
def portion(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    portions = Portion.objects.select_related("round", "assignee")
    context = _section(member, get_object_or_404(portions, round__project=member.project, pk=pk))
    return render(request, "grid/portion.html", {**context, "palette": palette(member.project)})


@for_role(Role.ANNOTATOR)
@require_POST
def next_portion(request: HttpRequest, member: Member) -> HttpResponse:
    """The portion to follow those on the page, asked for shortly before it is needed."""
    # Read first too, or a round that opened in between would end the wait with nothing to show.
    job = preparing_job(member.project)
    claimed = next_work(member, besides=ids_in(request.POST.getlist("portion")))
    if claimed:
        return render(request, "grid/portion.html#section", _section(member, claimed))
    return render(request, "grid/no_more.html", {"job": job or preparing_job(member.project)})


@one_moment()
def _section(member: Member, portion: Portion) -> dict[str, Any]:
    own = portion.assignee_id == member.user_id and member.may_tag
    held = own and portion.round.state == Round.State.OPEN
    doubts = doubts_in(portion) if held and portion.round.doubt_first else None
    if doubts and doubts.to_check:
        rows = _asking(member, doubts)
    else:
        rows = rows_for(member, sentences_of(portion), Layer(portion.layer))
    return {
        "portion": portion,
        "rows": rows,
        "doubts": doubts,
        "held": held,
        "editable": own or member.is_lead,
    }


def _asking(member: Member, doubts: Doubts) -> list[Row]:
    """The other words are only context, and Enter leaves them to the machine."""
    rows = rows_for(member, dict.fromkeys(doubts.to_check.values()))
    for row in rows:
        for index, word in enumerate(row.words):
            if word.token in doubts.to_check:
                row.words[index] = word._replace(marks=f"{word.marks} doubtful")
            elif word.state in ("suggested", "blank"):
                row.words[index] = word._replace(state="machine")
    return rows
