"""The front page of the quality tools, and the page of agreement."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotator.corpus.visibility import disputed_sentences
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.quality import practice, summaries
from annotator.quality.agreement import (
    Codes,
    Line,
    as_codes,
    by_level,
    by_people,
    by_tag,
    with_suggestions,
)
from annotator.quality.coefficients import agreement
from annotator.quality.definitions import DEFINITIONS
from annotator.quality.findings import SEARCH, open_findings
from annotator.quality.levels import chosen_level
from annotator.quality.pace import Pace, paces
from annotator.tagsets.tree import TagTree

_SUGGESTIONS = {"with": True, "without": False}


@for_role(Role.VIEWER)
def front(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # Read first, so that a search which ends meanwhile leaves the page asking once more.
    job = project.jobs.filter(task=SEARCH.path).order_by("pk").last()
    search = {"job": job, "findings": open_findings(project).count()}
    if "HX-Request" in request.headers:
        return render(request, "quality/front.html#search", search)
    tree = TagTree.of(project)
    context = {
        "defined": DEFINITIONS,
        **search,
        "agreement": agreement(as_codes(summaries.pairs(project), tree, tree.working_level)),
        "disputed": disputed_sentences(project).count(),
        "exercises": practice.exercises(project).count(),
        "people": _people(member) if member.may_tag else [],
    }
    return render(request, "quality/front.html", context)


@for_role(Role.VIEWER)
def agreement_page(request: HttpRequest, member: Member) -> HttpResponse:
    tree = TagTree.of(member.project)
    levels = tree.levels[: tree.working_level]
    level = chosen_level(request, levels) or tree.working_level
    every = summaries.pairs(member.project)
    showing = _SUGGESTIONS.get(request.GET.get("suggestions", ""))
    pairs = every if showing is None else with_suggestions(every, showing=showing)
    codes: dict[bool | None, Codes] = {
        shown: as_codes(with_suggestions(every, showing=shown), tree, level)
        for shown in (True, False)
    }
    codes[None] = codes[True] + codes[False]
    kinds = {
        None: _("All words"),
        True: _("With suggestions showing"),
        False: _("Without suggestions"),
    }
    context = {
        "defined": DEFINITIONS,
        "any": bool(every),
        "levels": levels,
        "level": level,
        "showing": showing,
        "kinds": [Line(label, agreement(codes[shown])) for shown, label in kinds.items()],
        "by_people": by_people(pairs, tree, level),
        "by_level": by_level(pairs, tree) if len(levels) > 1 else [],
        "by_tag": by_tag(codes[showing]),
    }
    return render(request, "quality/agreement.html", context)


def _people(member: Member) -> list[tuple[Member, Pace]]:
    """A lead sees everyone who tags, and anyone else sees themselves."""
    by_user = paces(member.project, "user")
    taggers = member.project.members.filter(role__gte=Role.ANNOTATOR).select_related("user")
    people = taggers.order_by("user__key") if member.is_lead else [member]
    return [(person, by_user[person.user_id]) for person in people]
