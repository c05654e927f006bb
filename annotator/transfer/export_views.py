import tempfile
from urllib.parse import quote

from django.core.exceptions import BadRequest
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotator.corpus.models import Tally
from annotator.database.moment import one_moment
from annotator.errors import Refusal
from annotator.projects.access import for_role
from annotator.projects.models import Member, Project, Role
from annotator.tagsets.tree import Node
from annotator.transfer.downloads import is_quick, new_export, new_release, start
from annotator.transfer.export_codes import ExportCodes, coarse_words
from annotator.transfer.export_forms import ChoicesForm, ReleaseForm
from annotator.transfer.exporting import Exporter, about_coarse, left_out
from annotator.transfer.models import Export
from annotator.transfer.selection import Choices

NOTICE_HEADER = "Tagloop-Notices"
NOTICE_HEADER_CHARACTERS = 400


@for_role(Role.VIEWER)
def export_page(request: HttpRequest, member: Member) -> HttpResponse:
    """The address keeps the choices, and `made` names the file that came of them."""
    project = member.project
    asked = request.GET.get("made", "")[:15]
    made = _exports(member).filter(pk=asked).first() if asked.isdecimal() else None
    outcome = {"made": made, "unmapped": _unmapped(project, made)}
    if "HX-Request" in request.headers:
        return render(request, "transfer/export.html#made", outcome)
    data = (request.POST or request.GET).copy()
    data.setdefault("format", "vertical")
    form, release = ChoicesForm(project, data), ReleaseForm(request.POST or None)
    if request.method == "POST" and form.is_valid() and (export := _begin(member, form, release)):
        start(export)
        kept = {name: data.getlist(name) for name in data if name not in release.fields}
        query = {
            k: v for k, v in kept.items() if any(v) and k not in ("csrfmiddlewaretoken", "release")
        }
        return redirect(reverse("export", args=[project.slug], query=query | {"made": [export.pk]}))
    coarse = (about_coarse(*pair) for pair in coarse_words(project).items())
    form.main["level"].help_text = " ".join(coarse)
    context = {
        "form": form,
        "release_form": release,
        "tally": Tally.of(project),
        "latest": None if made else _exports(member).filter(user=member.user).last(),
        "left_out": left_out(project, form.choices()) if not made and form.is_valid() else "",
        "releases": project.exports.exclude(name="").exclude(file="").order_by("-pk"),
    }
    return render(request, "transfer/export.html", context | outcome)


def _unmapped(project: Project, made: Export | None) -> list[Node]:
    if made and made.refusal and made.choices["universal"]:
        return ExportCodes(project, Choices(universal=True)).unmapped()
    return []


def _begin(member: Member, form: ChoicesForm, release: ReleaseForm) -> Export | None:
    request = (member.project, member.user, form.format, form.choices())
    if not (member.is_lead and "release" in release.data):
        return new_export(*request)
    try:
        return new_release(*request, **release.cleaned_data) if release.is_valid() else None
    except Refusal as refusal:
        release.add_error(None, str(refusal))
        return None


@for_role(Role.VIEWER)
def exported_file(request: HttpRequest, member: Member, pk: int) -> FileResponse:
    export = get_object_or_404(_exports(member).exclude(file=""), pk=pk)
    return FileResponse(export.file.open("rb"), as_attachment=True, filename=export.file_name)


@for_role(Role.VIEWER)
def download(request: HttpRequest, member: Member) -> HttpResponseBase:
    """A person who would have to wait, or would miss a notice, is taken to the export page."""
    project = member.project
    form = ChoicesForm(project, request.GET)
    if not form.is_valid():
        raise BadRequest
    in_browser = "text/html" in request.headers.get("Accept", "")
    page = redirect(reverse("export", args=[project.slug], query=request.GET))
    if in_browser and not is_quick(project, form.choices()):
        return page
    try:
        response = finished_file(project, form.format, form.choices())
    except Refusal as refusal:
        if in_browser:
            raise
        return HttpResponse(str(refusal), "text/plain; charset=utf-8", status=409)
    return page if in_browser and response[NOTICE_HEADER] else response


@one_moment()
def finished_file(project: Project, format: str, choices: Choices) -> FileResponse:
    """It is finished on disk first, so that one which fails is never sent in part."""
    notices: list[str] = []
    exporter = Exporter(project, format, choices, notices.append)
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    file.writelines(exporter.chunks())
    file.seek(0)
    headers = {NOTICE_HEADER: quote(" ".join(notices)[:NOTICE_HEADER_CHARACTERS], safe=" ,:")}
    return FileResponse(file, as_attachment=True, filename=exporter.file_name, headers=headers)


def _exports(member: Member) -> QuerySet[Export]:
    return member.project.exports.filter(Q(user=member.user) | ~Q(name="")).select_related("job")
