from collections.abc import Iterable, Sequence
from typing import Any

from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from annotator.concordance import bulk, lexicon, table
from annotator.concordance.forms import (
    MATCHES,
    ORDERS,
    SORTS,
    STATUSES,
    LexiconForm,
    OnwardForm,
    SearchForm,
)
from annotator.concordance.markup import lines_html, options, tag_choices, tag_options, ticks_html
from annotator.concordance.paging import SORTED_AT_ONCE, Onward, next_page
from annotator.concordance.search import Search
from annotator.corpus.document_filter import DocumentFilter
from annotator.database.compiled import compiled
from annotator.database.moment import one_moment
from annotator.formats.sheets import write_text
from annotator.grid.palette import palette
from annotator.grid.requests import ids_in
from annotator.projects.access import for_role
from annotator.projects.models import Member, Project, Role

LINES = 20
ENTRIES = 50


@for_role(Role.VIEWER)
def concordance(request: HttpRequest, member: Member) -> HttpResponse:
    form = SearchForm(member, request.GET)
    search, tags = form.search(), palette(member.project)
    context = _lists(form)
    context |= {"form": form, "palette": tags, "editable": member.may_tag, "search": search}
    if search:
        context |= _next_lines(form, search, Onward(room=LINES))
        context["estimate"] = search.estimate() if context["page"].onward else None
        context["new_tags"] = options(
            {"": _("Retag all as…")}
            | {
                tag["key"]: f"{tag['code']} {tag['name']}"
                for tag in tags["tags"]
                if tag["offered"] and not tag["group"]
            }
        )
    return render(request, "concordance/search.html", context)


@for_role(Role.VIEWER)
@one_moment()
def more_lines(request: HttpRequest, member: Member) -> HttpResponse:
    """It is sent by POST only because the words still to show are too many for an address."""
    form, search, onward = _going_on(request, member)
    return render(request, "concordance/lines.html", _next_lines(form, search, onward))


@for_role(Role.VIEWER)
def document_fields(request: HttpRequest, member: Member) -> HttpResponse:
    """Fetched when they are wanted: making them takes as long as a search."""
    context = {"documents": DocumentFilter(member.project)}
    return render(request, "concordance/documents.html", context)


@for_role(Role.ANNOTATOR)
@one_moment()
def bulk_preview(request: HttpRequest, member: Member) -> HttpResponse:
    form, search, onward = _going_on(request, member)
    asked = ids_in(request.POST.getlist("to"))
    if not asked or asked[0] not in form.tree.nodes:
        raise BadRequest
    tag = form.tree.resolve(asked[0])
    preview = bulk.preview(search, tag, onward.place)
    context = {
        "preview": preview,
        "unchecked": ticks_html(member.project, preview.unchecked, ticked=False, by=False),
        "wholesale": ticks_html(member.project, preview.wholesale, ticked=True, by=False),
        "decided": ticks_html(member.project, preview.decided, ticked=False, by=True),
        "place": _spaced(preview.place or ()),
        "direction": member.project.language.direction,
        "key": str(tag),
        "code": form.tree.code(tag),
    }
    return render(request, "concordance/preview.html", context)


@for_role(Role.VIEWER)
def download_lines(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    _form, search, _onward = _going_on(request, member)
    return _sheet(f"{member.project.slug}-search", table.table_of(search))


@for_role(Role.VIEWER)
def lexicon_page(request: HttpRequest, member: Member) -> HttpResponse:
    form = LexiconForm(member.project, request.GET)
    found = (
        lexicon.entries(form, form.cleaned_data["after"], ENTRIES + 1) if form.is_valid() else []
    )
    data = form.cleaned_data
    context = {
        "form": form,
        "entries": found[:ENTRIES],
        "after": str(found[ENTRIES - 1].id) if len(found) > ENTRIES else None,
        "matches": options(MATCHES, data.get("match")),
        "orders": options(ORDERS, data.get("order")),
        "tags": tag_options(form.tree, tag_choices(form.tree), data.get("tag")),
    }
    return render(request, "concordance/lexicon.html", context)


@for_role(Role.VIEWER)
def download_lexicon(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    form = LexiconForm(member.project, request.GET)
    if not form.is_valid():
        raise BadRequest
    return _sheet(f"{member.project.slug}-lexicon", lexicon.table_of(form))


def _going_on(request: HttpRequest, member: Member) -> tuple[SearchForm, Search, Onward]:
    form, onward = SearchForm(member, request.GET), OnwardForm(request.POST)
    if not (search := form.search()) or not onward.is_valid():
        raise BadRequest
    return form, search, Onward(**onward.cleaned_data)


def _next_lines(form: SearchForm, search: Search, onward: Onward) -> dict[str, Any]:
    page = next_page(search, form.cleaned_data["sort"], onward)
    place, gathered, pending, room = page.onward or Onward()
    fields = {
        "place": place,
        "gathered": gathered,
        "pending": pending,
        "room": [room] if room else [],
    }
    return {
        "page": page,
        "lines": lines_html(form.project, page.lines),
        "onward_fields": {name: _spaced(numbers) for name, numbers in fields.items()},
        "sorted_at_once": SORTED_AT_ONCE,
    }


def _lists(form: SearchForm) -> dict[str, Any]:
    data, tags = form.cleaned_data, tag_choices(form.tree)
    names = {"": _("anyone")} | {str(pk): name for pk, name in _people(form.project)}
    return {
        "matches": options(MATCHES, data.get("match")),
        "statuses": options(STATUSES, data.get("status")),
        "sorts": options(SORTS, data.get("sort")),
        "people": options(names, data.get("by")),
        "tags": {
            name: tag_options(form.tree, tags, data.get(name))
            for name in ("tag", "before_tag", "after_tag")
        },
        "pretag": data.get("pretag") and form.tree.code(data["pretag"], data.get("level")),
    }


@compiled
def _people(project: Project) -> QuerySet[Any, Any]:
    return project.members.order_by("user__key").values_list("user", "user__username")


def _spaced(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def _sheet(name: str, rows: Iterable[Sequence[str]]) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{name}.csv") or ""
    return StreamingHttpResponse(
        write_text(rows, ","),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )
