from django.contrib import messages
from django.db.models import QuerySet, Sum
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.corpus.document_filter import DocumentFilter
from annotator.corpus.models import Document
from annotator.corpus.visibility import visible_documents
from annotator.errors import Refusal
from annotator.jobs.queue import enqueue
from annotator.projects.access import for_role
from annotator.projects.models import BatchChoice, Member, Role
from annotator.transfer import documents
from annotator.transfer.document_forms import DetailsForm, OwnFieldForm
from annotator.workflow.project_settings import change_settings
from annotator.workflow.undo import RECOUNTED_AT_ONCE

PAGE = 100
# Changing more documents would keep the page waiting.
CHANGED_AT_ONCE = 100


def _listed(request: HttpRequest, member: Member) -> tuple[DocumentFilter, QuerySet[Document]]:
    form = DocumentFilter(member.project, request.GET)
    if member.is_lead and "withdrawn" in request.GET:
        return form, documents.withdrawn_documents(member.project)
    return form, form.documents()


def _numbers(texts: list[str]) -> list[int]:
    return [int(text) for text in texts if text.removeprefix("-").isdecimal() and len(text) < 18]


@for_role(Role.VIEWER)
def documents_page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form, matching = _listed(request, member)
    after = _numbers(request.GET.getlist("after"))
    page = list((matching.filter(position__gt=after[0]) if after else matching)[: PAGE + 1])
    context = {
        "filter": form,
        "is_filtered": form.has_changed(),
        "withdrawn": member.is_lead and "withdrawn" in request.GET,
        "has_withdrawn": member.is_lead and documents.withdrawn_documents(project).exists(),
        "rows": [
            (d, [d.fields.get(name, "") for name in project.document_fields]) for d in page[:PAGE]
        ],
        "next": page[PAGE - 1].position if len(page) > PAGE else None,
        "count": matching.count(),
        "by_choice": project.batch_choice == BatchChoice.DOCUMENTS,
        "details": DetailsForm(project, None, {}),
    }
    return render(request, "transfer/documents.html", context)


@for_role(Role.LEAD)
@require_POST
def change_documents(request: HttpRequest, member: Member) -> HttpResponse:
    """Acts on the ticked documents, or on all that the address's filter matches."""
    project, user, post = member.project, member.user, request.POST
    back = redirect(reverse("documents", args=[project.slug], query=request.GET))
    if moved := _numbers([*post.getlist("up"), *post.getlist("down")]):
        document = get_object_or_404(visible_documents(project), pk=moved[0])
        documents.move_one_place(document, user, up="up" in post)
        return back
    chosen = _listed(request, member)[1]
    if "all" not in post:
        chosen = chosen.filter(pk__in=_numbers(post.getlist("documents")))
    if not (ids := list(chosen.values_list("pk", flat=True))):
        raise Refusal(_("Tick the documents first."))
    name = post.get("do", "")
    if name == "export":
        query = request.GET if "all" in post else {"documents": ids}
        return redirect(reverse("export", args=[project.slug], query=query))
    many = len(ids) > CHANGED_AT_ONCE or chosen.aggregate(n=Sum("words"))["n"] > RECOUNTED_AT_ONCE
    if name in ("withdraw", "restore") and many:
        enqueue(documents.SWITCH, project, user, ids=ids, name=name)
        return redirect(project)
    if name in documents.SWITCHES:
        said = documents.switch(project, user, ids, name)
    elif name in ("top", "bottom"):
        said = documents.move_to_end(project, user, ids, top=name == "top")
    else:
        details = DetailsForm(project, post, {})
        if not details.is_valid():
            raise Refusal(" ".join(str(errors[0]) for errors in details.errors.values()))
        said = documents.describe(project, user, ids, details.filled())
    messages.success(request, said)
    return back


@for_role(Role.LEAD)
def document_page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project = member.project
    document = get_object_or_404(visible_documents(project), pk=pk)
    form = DetailsForm(project, request.POST or None, documents.details_of(document))
    form.fields["title"].required = True
    if form.is_valid():
        messages.success(request, documents.describe(project, member.user, [pk], form.details()))
        return redirect("documents", project.slug)
    return render(request, "transfer/document.html", {"form": form, "document": document})


@for_role(Role.LEAD)
def original_file(request: HttpRequest, member: Member, pk: int) -> FileResponse:
    document = get_object_or_404(visible_documents(member.project).exclude(original=""), pk=pk)
    return FileResponse(document.original.open("rb"), as_attachment=True)


@for_role(Role.LEAD)
@require_POST
def own_fields(request: HttpRequest, member: Member) -> HttpResponse:
    """A field that is removed keeps its values, which return if it is added again."""
    project = member.project
    names = [name for name in project.document_fields if name != request.POST.get("remove")]
    if "remove" not in request.POST:
        form = OwnFieldForm(project, request.POST)
        if not form.is_valid():
            raise Refusal(str(form.errors["name"][0]))
        names.append(form.cleaned_data["name"])
    change_settings(member, {"document_fields": names})
    return redirect("documents", project.slug)
