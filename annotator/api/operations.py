"""The operations. Each checks its input with a page's form, and calls what that page calls."""

from collections.abc import Iterable
from importlib import import_module
from typing import Literal

from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from ninja import File, Form, NinjaAPI, Query, Status, UploadedFile

from annotator.accounts.access import public
from annotator.api.access import ApiRequest, ProjectRequest, Token
from annotator.api.reference import Reference
from annotator.api.schemas import (
    Choice,
    ExportChoices,
    JobOut,
    NewProject,
    ProjectOut,
    RoundOut,
    TaggedText,
    TaggedWord,
    Text,
)
from annotator.comparison.asking import last_trained
from annotator.comparison.forms import TrialForm
from annotator.errors import Refusal
from annotator.jobs.models import Job
from annotator.projects.access import memberships
from annotator.projects.models import Role
from annotator.rounds.loop import close_early, start_next
from annotator.rounds.models import Round
from annotator.transfer.export_forms import ChoicesForm
from annotator.transfer.export_views import finished_file
from annotator.transfer.forms import ImportForm
from annotator.transfer.uploads import queue_import
from annotator.workflow.forms import FROM_FILE, OTHER, NewProjectForm
from annotator.workflow.new_project import create_project
from taggers.errors import TaggerError

VIEWER, LEAD = Token(Role.VIEWER), Token(Role.LEAD)

api = NinjaAPI(
    title="Tagloop",
    version="1",
    description="Make a token on the site's API tokens page.",
    urls_namespace="api",
    auth=Token(),
    docs=Reference(),
    docs_decorator=public,
)


@api.exception_handler(Refusal)
@api.exception_handler(TaggerError)
def _refused(request: HttpRequest, refusal: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(refusal)}, status=400)


@api.exception_handler(PermissionDenied)
def _forbidden(request: HttpRequest, error: Exception) -> HttpResponse:
    detail = _("Your role in this project does not allow that.")
    return api.create_response(request, {"detail": detail}, status=403)


@api.get("/projects", response=list[ProjectOut])
def list_projects(request: ApiRequest) -> list[ProjectOut]:
    return [ProjectOut.of(member) for member in memberships(request.auth).order_by("project__slug")]


@api.post("/projects", response={201: ProjectOut})
def make_project(request: ApiRequest, project: NewProject) -> Status[ProjectOut]:
    """You become its lead."""
    chosen = {"language": OTHER, "other_language": project.language}
    form = NewProjectForm({**project.dict(), **chosen, "tagset": project.tagset or FROM_FILE})
    _check(form)
    made = create_project(form.instance, form.cleaned_data["tagset"], request.auth)
    return Status(201, ProjectOut.of(made.members.get()))


@api.get("/projects/{slug:slug}", response=ProjectOut, auth=VIEWER)
def show_project(request: ProjectRequest, slug: str) -> ProjectOut:
    return ProjectOut.of(request.auth)


@api.post("/projects/{slug:slug}/imports", response={202: JobOut}, auth=LEAD)
def import_files(
    request: ProjectRequest,
    slug: str,
    files: File[list[UploadedFile]],
    kind: Form[Literal["gold", "text", "pretags", "lexicon"]],
    format: Form[str] = "",
    add_tags: Form[bool] = False,
    again: Form[bool] = False,
) -> Status[Job]:
    """For leads. All the files are imported, or none. Ask for the job until it has ended."""
    fields = {"kind": kind, "format": format, "add_tags": add_tags, "again": again}
    form = ImportForm(fields, MultiValueDict({"files": list(files)}))
    _check(form)
    return Status(202, queue_import(request.auth, form.cleaned_data["files"], form.options()))


@api.get("/projects/{slug:slug}/jobs/{int:pk}", response=JobOut, auth=LEAD)
def show_job(request: ProjectRequest, slug: str, pk: int) -> Job:
    """For leads."""
    return get_object_or_404(request.auth.project.jobs, pk=pk)


@api.get("/projects/{slug:slug}/export", auth=VIEWER)
def export(request: ProjectRequest, slug: str, choices: Query[ExportChoices]) -> FileResponse:
    """The header Tagloop-Notices says what is left out."""
    form = ChoicesForm(request.auth.project, choices.dict())
    for part in (form.main, form.scope, form.further, form.filter):
        _check(part)
    return finished_file(request.auth.project, form.format, form.choices())


@api.get("/projects/{slug:slug}/rounds", response=list[RoundOut], auth=VIEWER)
def list_rounds(request: ProjectRequest, slug: str) -> Iterable[Round]:
    return request.auth.project.rounds.defer("tag_tree").order_by("number")


@api.post("/projects/{slug:slug}/rounds", response={202: RoundOut}, auth=LEAD)
def start_round(request: ProjectRequest, slug: str) -> Status[Round]:
    """For leads. Opens another batch now. Its state is preparing while the tagger trains."""
    start_next(request.auth.project)
    return Status(202, request.auth.project.rounds.latest("number"))


@api.get("/projects/{slug:slug}/rounds/{int:number}", response=RoundOut, auth=VIEWER)
def show_round(request: ProjectRequest, slug: str, number: int) -> Round:
    return get_object_or_404(request.auth.project.rounds, number=number)


@api.post("/projects/{slug:slug}/rounds/{int:number}/close", response=RoundOut, auth=LEAD)
def close_round(request: ProjectRequest, slug: str, number: int) -> Round:
    """For leads. Ends it as it stands, and unfinished sentences return to the pool."""
    round_ = get_object_or_404(request.auth.project.rounds, number=number)
    close_early(round_, request.auth.user)
    round_.refresh_from_db()
    return round_


@api.post("/projects/{slug:slug}/tag", response=TaggedText, auth=VIEWER)
def tag(request: ProjectRequest, slug: str, body: Text) -> TaggedText:
    """Cuts text into words, and tags them with the newest round's model. Nothing is stored."""
    project = request.auth.project
    form = TrialForm(body.dict(), language=project.language_code)
    _check(form)
    round_ = last_trained(project)
    if not round_:
        raise Refusal(_("This project has no model yet. It gets one when its first round opens."))
    # It loads NumPy, which the other operations do without.
    tag_text = import_module("annotator.comparison.trained").tag_text
    sentences = [
        [
            TaggedWord(
                form=word.form,
                tag=word.choices[0][0],
                choices=[Choice(tag=code, percent=percent) for code, percent in word.choices],
                known=word.known,
            )
            for word in words
        ]
        for words in tag_text(round_, form.cleaned_data["text"])
    ]
    return TaggedText(round=round_.number, sentences=sentences)


def _check(form: BaseForm) -> None:
    if not form.is_valid():
        faults = (f"{name}: {' '.join(map(str, texts))}" for name, texts in form.errors.items())
        raise Refusal(" ".join(faults).replace("other_language:", "language:"))
