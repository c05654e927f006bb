"""The dashboard and its charts."""

from collections.abc import Mapping

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.corpus.document_filter import DocumentFilter
from annotator.corpus.models import Tally
from annotator.projects.access import for_role
from annotator.projects.models import Member, Project, Role
from annotator.quality.definitions import DEFINITIONS
from annotator.quality.levels import chosen_level
from annotator.quality.pace import Pace, paces
from annotator.reports.downloads import download
from annotator.reports.plots import Plot, effort_plot, growth_plot
from annotator.reports.round_table import RoundTable, round_table, table_of
from annotator.rounds.figures import Share


@for_role(Role.VIEWER)
def rounds(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    levels = _levels(project)
    level = chosen_level(request, levels)
    documents = DocumentFilter(project, request.GET)
    table = _table(documents, level)
    by_round = paces(project, "round")
    context = {
        "defined": DEFINITIONS,
        "table": table,
        "rows": [(row, by_round[row.id]) for row in table],
        "levels": levels,
        "level": level,
        "filter": documents,
        "plots": _plots(table, by_round),
        "progress": Share(Tally.of(project).gold_words, project.target_size),
        "any_segmented": any(row.segmentation.as_cut for row in table),
        "any_effort": any(by_round[row.id].words for row in table),
    }
    return render(request, "reports/rounds.html", context)


@for_role(Role.VIEWER)
def chart(request: HttpRequest, member: Member, name: str, format: str) -> HttpResponse:
    project = member.project
    documents = DocumentFilter(project, request.GET)
    table = _table(documents, chosen_level(request, _levels(project)))
    plot = _plots(table, paces(project, "round")).get(name)
    if not table or not plot:
        raise Http404
    title = f"{project.slug}-{name}"
    return download(title, format, plot.rows, lambda: plot.chart().svg(in_page=False))


def _plots(table: RoundTable, by_round: Mapping[int, Pace]) -> dict[str, Plot]:
    return {
        "accuracy": table.accuracy,
        "growth": growth_plot(table),
        "effort": effort_plot(table, by_round),
    }


def _table(documents: DocumentFilter, level: int | None) -> RoundTable:
    if documents.has_changed():
        return table_of(documents.documents(), documents.project, level)
    return round_table(documents.project, level)


def _levels(project: Project) -> list[str]:
    names: list[str] = project.tagset.levels[: project.tagset.working_level]
    return names
