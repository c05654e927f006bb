"""The page on which a lead fixes or dismisses findings, in the grid."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotator.corpus.models import Layer
from annotator.database.moment import one_moment
from annotator.grid.delivery import deliver
from annotator.grid.palette import palette
from annotator.grid.requests import ids_in
from annotator.grid.rows import Row, Word, rows_for
from annotator.jobs.models import Job
from annotator.jobs.queue import enqueue_once
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.quality.findings import SEARCH, open_findings, settle
from annotator.quality.models import Finding, Verdict
from annotator.tagsets.tree import TagTree

PAGE = 25


class Reason(NamedTuple):
    form: str
    code: str
    rival: str
    evidence: dict[str, Any]


@for_role(Role.LEAD)
def errors(request: HttpRequest, member: Member) -> HttpResponse:
    waiting = open_findings(member.project)
    after = max(ids_in(request.GET.getlist("after")), default=0)
    page = dict(waiting.filter(pk__gt=after).values_list("pk", "token__sentence")[:PAGE])
    context = {
        "items": _asked(member, dict.fromkeys(page.values()), None, page),
        "count": waiting.count(),
        "after": max(page, default=None),
        "editable": True,
        "palette": palette(member.project),
    }
    return render(request, "quality/errors.html", context)


@for_role(Role.LEAD)
@require_POST
def save(request: HttpRequest, member: Member) -> HttpResponse:
    return deliver(request, member, settle, _rows)


@for_role(Role.LEAD)
@require_POST
def search(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    with transaction.atomic():
        project.lock()
        project.jobs.filter(task=SEARCH.path, state=Job.State.DONE).delete()
        enqueue_once(SEARCH, project)
    return redirect("quality", project.slug)


@one_moment()
def _rows(member: Member, sentences: Collection[int], layer: Layer | None) -> list[Row]:
    return [row for row, _reasons in _asked(member, sentences, layer, ())]


def _asked(
    member: Member, sentences: Collection[int], layer: Layer | None, page: Collection[int]
) -> list[tuple[Row, list[Reason]]]:
    """Asks about the page's findings, and again about any whose answer was undone."""
    tree = TagTree.of(member.project)
    undone = Verdict.objects.filter(token=OuterRef("token"), undone=True)
    found = open_findings(member.project).filter(
        Q(pk__in=page) | Exists(undone), token__sentence__in=sentences
    )
    findings = {finding.token_id: finding for finding in found}
    reasons = defaultdict(list)
    rows = rows_for(member, sentences, layer)
    for row in rows:
        for at, word in enumerate(row.words):
            if finding := findings.get(word.token):
                row.words[at] = _question(word, finding, tree)
                rival = tree.code(finding.rival_id)
                reasons[row.id].append(Reason(word.form, word.code, rival, finding.evidence))
            else:
                row.words[at] = word._replace(ranked="", marks="")
    return [(row, reasons[row.id]) for row in rows]


def _question(word: Word, finding: Finding, tree: TagTree) -> Word:
    """The gold comes first, so that confirming a sentence never changes it."""
    choices = ((finding.tag_id, "of_tag"), (finding.rival_id, "of_rival"))
    ranked = " ".join(
        f"{tree.resolve(tag)}:{100 * finding.evidence[share]:.0f}" for tag, share in choices
    )
    return word._replace(state="suggested", marks="doubtful", ranked=ranked)
