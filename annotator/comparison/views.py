import io
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from pydantic import TypeAdapter

from annotator.charts import LineChart, Series
from annotator.comparison.asking import comparison_jobs, last_trained, request_comparison
from annotator.comparison.forms import ChoiceForm, TrialForm
from annotator.comparison.methods import METHODS
from annotator.comparison.models import LastComparison
from annotator.comparison.trained import model_file, tag_text
from annotator.corpus.models import Tally
from annotator.errors import Refusal
from annotator.projects.access import for_role
from annotator.projects.models import Member, Project, Role
from annotator.workflow.project_settings import change_settings
from taggers.catalog import NAMES
from taggers.comparison.results import MORE_WORDS, Comparison

# Not on the model, since every command would then wait for pydantic to load.
comparison_from = TypeAdapter(Comparison).validate_python


@for_role(Role.VIEWER)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    context = _state(project)
    if "HX-Request" in request.headers and request.method == "GET":
        return render(request, "comparison/page.html#state", context)
    round_ = last_trained(project)
    form = TrialForm(request.POST or None, language=project.language_code)
    if round_ and form.is_valid():
        try:
            context["tagged"] = tag_text(round_, form.cleaned_data["text"])
        except Refusal as refusal:
            form.add_error("text", str(refusal))
    context |= {"round": round_, "method": round_ and METHODS[round_.tagger][0], "form": form}
    return render(request, "comparison/page.html", context)


@for_role(Role.LEAD)
@require_POST
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    request_comparison(member.project)
    return redirect("taggers", member.project.slug)


@for_role(Role.LEAD)
@require_POST
def choose(request: HttpRequest, member: Member) -> HttpResponse:
    form = ChoiceForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    name = form.cleaned_data["tagger"]
    if name != member.project.tagger:
        change_settings(member, {"tagger": name})
    text = _("The project's tagger is now “%(tagger)s”. A batch that is open keeps its pre-tags.")
    messages.success(request, text % {"tagger": METHODS[name][0]})
    return redirect("taggers", member.project.slug)


@for_role(Role.VIEWER)
def by_tag(request: HttpRequest, member: Member) -> HttpResponse:
    """Fetched on demand: a large tag set's table is many times the rest of the page."""
    comparison = comparison_from(get_object_or_404(LastComparison, project=member.project).figures)
    titles = [METHODS[result.name][0] for result in comparison.results]
    return render(request, "comparison/by_tag.html", {"comparison": comparison, "titles": titles})


@for_role(Role.VIEWER)
def download(request: HttpRequest, member: Member) -> FileResponse:
    round_ = last_trained(member.project)
    if not round_:
        raise Http404
    file = io.BytesIO(model_file(round_))
    return FileResponse(file, as_attachment=True, filename=f"{member.project.slug}.model")


def _curves(comparison: Comparison) -> LineChart:
    series = [
        Series(str(METHODS[result.name][0]), [point.percent for point in result.curve])
        for result in comparison.results
    ]
    return LineChart(_("Words trained on"), comparison.sizes, _("Accuracy"), series)


def _state(project: Project) -> dict[str, Any]:
    # Read first, so that a job which ends meanwhile leaves the page asking once more.
    job = comparison_jobs(project).order_by("pk").last()
    last = LastComparison.objects.filter(project=project).first()
    comparison = comparison_from(last.figures) if last else None
    results = {result.name: result for result in comparison.results} if comparison else {}
    return {
        "job": job,
        "last": last,
        "comparison": comparison,
        "curves": comparison and _curves(comparison),
        "rows": [(name, *METHODS[name], results.get(name)) for name in results or NAMES],
        "gold_words": Tally.of(project).gold_words,
        "more_words": MORE_WORDS,
    }
