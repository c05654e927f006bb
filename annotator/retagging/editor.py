"""The tag set's page, and the pages that change it."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.errors import Refusal
from annotator.grid.palette import palette, palette_version
from annotator.grid.requests import ids_in
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.retagging import set_forms, tag_forms
from annotator.retagging.changing import KIND, change_tagset, preview_change
from annotator.retagging.forms import ChangeForm
from annotator.retagging.inflect_form import InflectForm
from annotator.retagging.refining import waiting_tags
from annotator.tagsets.deepening import deeper_set
from annotator.tagsets.draft import Draft
from annotator.tagsets.models import Tag
from annotator.workflow.undo import undo

CHANGES_SHOWN = 5
FORMS: dict[str, type[ChangeForm]] = {
    "add": tag_forms.AddForm,
    "edit": tag_forms.EditForm,
    "move": tag_forms.MoveForm,
    "retire": tag_forms.RetireForm,
    "restore": tag_forms.RestoreForm,
    "merge": tag_forms.MergeForm,
    "delete": tag_forms.DeleteForm,
    "split": tag_forms.SplitForm,
    "inflect": InflectForm,
    "collapse-level": set_forms.CollapseLevelForm,
    "collapse-rare": set_forms.CollapseRareForm,
    "levels": set_forms.LevelsForm,
    "deepen": set_forms.DeepenForm,
    "import": set_forms.ImportForm,
}


class TreeRow(NamedTuple):
    tag: Tag
    indents: range
    words: int
    # None for a leaf.
    expanded: bool | None
    hidden: bool


@for_role(Role.VIEWER)
def tags(request: HttpRequest, member: Member) -> HttpResponse:
    draft = Draft(member.project)
    tree, uses = draft.tree_before, draft.uses_before
    tag = _asked_for(request, draft)
    tag = tag and draft.tags[tree.resolve(tag.pk)]
    tag = tag if tag and tag.is_present else None
    context: dict[str, Any] = {"tag": tag, "tagset": draft.tagset}
    if tag:
        context |= {"own": uses.own[tag.pk], "total": uses.total[tag.pk]}
        context["form"] = member.is_lead and tag_forms.EditForm(member, draft, tag)
    if "HX-Request" in request.headers:
        return render(request, "retagging/tag.html", context)
    changes = member.project.actions.filter(kind=KIND, undone_by=None).order_by("-pk")
    context |= {
        "rows": _rows(draft, tag),
        "level": draft.tagset.levels[tree.working_level - 1],
        "waiting": waiting_tags(member.project),
        "deeper": member.is_lead and deeper_set(member.project, tree),
        "strays": [(draft.tags[pk], n) for pk, n in uses.own.items() if draft.tags[pk].removed],
        "changes": changes.select_related("user")[:CHANGES_SHOWN],
    }
    return render(request, "retagging/tags.html", context)


@for_role(Role.LEAD)
def change(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    draft = Draft(member.project)
    tag = _asked_for(request, draft)
    if kind not in FORMS or (FORMS[kind].needs_tag and not tag):
        raise Http404
    if tag and (gone := _why_gone(draft, tag, kind)):
        messages.error(request, gone)
        return _back(member, tag)
    data = (request.POST, request.FILES) if request.method == "POST" else ()
    form = FORMS[kind](member, draft, tag or Tag(), *data)
    preview = None
    try:
        if form.is_valid():
            preview = preview_change(member.project, form.apply)
            needed = form.always_previewed or preview.touches_words
            if not needed and not preview.effects:
                return _back(member, tag)
            if not needed or request.POST.get("seen") == preview.mark:
                action = change_tagset(member, form.apply, seen=preview.mark)
                messages.success(request, action.details["summary"])
                added = kind == "add" and draft.project.tags.filter(code=form.cleaned_data["code"])
                return _back(member, added.latest("pk") if added else tag)
    except Refusal as refusal:
        form.add_error(None, str(refusal))
        preview = None
    return render(request, "retagging/change.html", {"form": form, "tag": tag, "preview": preview})


@for_role(Role.LEAD)
@require_POST
def undo_change(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    inverse = undo(member, get_object_or_404(member.project.actions, kind=KIND, pk=pk))
    messages.success(request, inverse.details["summary"])
    return _back(member, None)


@for_role(Role.VIEWER)
def newer_palette(request: HttpRequest, member: Member) -> HttpResponse:
    """For a grid that stays open while a lead changes the tag set."""
    if ids_in(request.GET.getlist("version")) == [palette_version(member.project)]:
        return HttpResponse(status=204)
    return JsonResponse(palette(member.project))


def _asked_for(request: HttpRequest, draft: Draft) -> Tag | None:
    return draft.tags.get(next(iter(ids_in(request.GET.getlist("tag"))), 0))


def _why_gone(draft: Draft, tag: Tag, kind: str) -> str | None:
    """A change does not follow a merge, or it would go to a tag that nobody chose."""
    # Late edits may have brought words to a tag that was removed, and merging gives them a place.
    if tag.is_present or (kind == "merge" and not tag.merged_into_id):
        return None
    if tag.removed:
        return _("%s is no longer in the tag set.") % tag.code
    return _("That tag has been merged into %s meanwhile.") % draft.tree_before.code(tag.pk)


def _back(member: Member, tag: Tag | None) -> HttpResponse:
    return redirect(
        reverse("tags", args=[member.project.slug], query={"tag": tag.pk} if tag else None)
    )


def _rows(draft: Draft, chosen: Tag | None) -> list[TreeRow]:
    """Inflections are folded away, but for those round the chosen tag."""
    tree = draft.tree_before
    opened = set(tree.lineage(chosen.pk)) if chosen else set()
    shown: set[int | None] = {None}
    rows = []
    for node, depth in tree.walk():
        children = tree.children.get(node.id)
        expanded = node.id in opened or not all(c.factors for c in children) if children else None
        hidden = node.parent_id not in shown
        if expanded and not hidden:
            shown.add(node.id)
        words = draft.uses_before.total[node.id]
        rows.append(TreeRow(draft.tags[node.id], range(depth), words, expanded, hidden))
    return rows
