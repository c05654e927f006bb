"""The History page: the log of actions, newest first, with Undo."""

from collections.abc import Collection, Mapping
from typing import NamedTuple
from uuid import uuid4

from django.contrib import messages
from django.db.models import Count, Exists, Min, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from annotator.corpus.models import Action, Annotation, How
from annotator.corpus.visibility import visible_sentences
from annotator.grid.requests import ids_in
from annotator.jobs.queue import enqueue
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.tagsets.tree import TagTree
from annotator.workflow.undo import UNDO, may_undo, takes_long, undo

PAGE = 40


class Entry(NamedTuple):
    action: Action
    summary: str
    undone: bool
    may_undo: bool


@for_role(Role.VIEWER)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    actions = member.project.actions.filter(staged=False).select_related("user").order_by("-pk")
    if "structure" in request.GET:
        actions = actions.exclude(kind__in=["tag", "portion"])
    if before := ids_in(request.GET.getlist("before")):
        actions = actions.filter(pk__lt=before[0])
    page = list(
        actions.annotate(undone=Exists(Action.objects.filter(undoes=OuterRef("pk"))))[:PAGE]
    )
    tagging = _tagging(member, [action.pk for action in page if action.kind == "tag"])
    entries = [
        Entry(action, _summary(action, tagging), action.undone, may_undo(member, action))
        for action in page
    ]
    context = {"entries": entries, "before": page[-1].pk if len(page) == PAGE else None}
    return render(request, "grid/history.html", context)


@for_role(Role.ANNOTATOR)
@require_POST
def undo_action(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    target = get_object_or_404(member.project.actions, pk=pk)
    if may_undo(member, target) and takes_long(target):
        enqueue(UNDO, member.project, member.user, target=target.pk, key=uuid4().hex)
        return redirect(member.project)
    inverse = undo(member, target)
    messages.success(request, _("The change is undone."))
    if kept := len(inverse.details.get("conflicts", ())):
        message = ngettext(
            "%d word has been changed since, and was left as it is.",
            "%d words have been changed since, and were left as they are.",
            kept,
        )
        messages.info(request, message % kept)
    return redirect("history", member.project.slug)


def _summary(action: Action, tagging: Mapping[int, str]) -> str:
    if action.undoes_id:
        return f"{_('Undid #%d.') % action.undoes_id} {action.details.get('summary', '')}"
    if action.kind == "tag":
        return tagging.get(action.pk, _("Changed nothing."))
    return str(action.details.get("summary", action.kind))


def _tagging(member: Member, actions: Collection[int]) -> dict[int, str]:
    """A sentence for each action. It names no word or tag of a sentence that is sealed."""
    tree = TagTree.of(member.project)
    seen = visible_sentences(member.project).filter(pk=OuterRef("token__sentence"))
    rows = Annotation.objects.filter(action__in=actions).values("action")
    summaries = {}
    for row in rows.annotate(
        words=Count("pk"),
        tagged=Count("tag"),
        seen=Count("pk", filter=Q(Exists(seen))),
        sentences=Count("token__sentence", distinct=True),
        tags=Count("tag", distinct=True),
        first_tag=Min("tag"),
        first_how=Min("how"),
        form=Min("token__form"),
        number=Min("token__sentence__number"),
    ):
        what = ngettext("%d word", "%d words", row["words"]) % row["words"]
        is_open = row["seen"] == row["words"]
        if is_open and row["words"] == 1:
            what = f"“\N{FIRST STRONG ISOLATE}{row['form']}\N{POP DIRECTIONAL ISOLATE}”"
        if not row["tagged"]:
            deferred = row["first_how"] == How.DEFERRED
            did = (_("Deferred %s") if deferred else _("Took the tag off %s")) % what
        elif is_open and row["tags"] == 1:
            did = _("Tagged %(what)s as %(tag)s") % {
                "what": what,
                "tag": tree.code(row["first_tag"]),
            }
        else:
            did = _("Tagged %s") % what
        where = _("in sentence %d") % row["number"]
        if row["sentences"] > 1:
            where = _("in %d sentences") % row["sentences"]
        summaries[row["action"]] = f"{did} {where}."
    return summaries
