"""One closed round's page, and its tables as files."""

from functools import cached_property
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.charts import heat_map
from annotator.comparison.methods import METHODS
from annotator.corpus.visibility import visible_documents
from annotator.database.bulk import chunks
from annotator.projects.access import for_role
from annotator.projects.models import Member, Project, Role
from annotator.quality.definitions import DEFINITIONS
from annotator.quality.levels import chosen_level
from annotator.quality.scores import scores_of
from annotator.reports.breakdown import (
    Label,
    Part,
    by_factor,
    groups_of,
    part_of,
    parts_by,
    parts_by_document,
)
from annotator.reports.confusion import MOST_TAGS, Confusions, Square
from annotator.reports.downloads import Cell, download
from annotator.reports.fall import Fall, explain_fall
from annotator.reports.intervals import interval
from annotator.reports.round_table import round_table, scored_rounds
from annotator.rounds.figures import Share
from annotator.tagsets.tree import TagTree

CAUSES = 5
DOCUMENTS = 50


class TagRow(NamedTuple):
    label: Label
    part: Part
    precision: Share
    taken_for: list[Square]


class Report:
    def __init__(self, request: HttpRequest, project: Project, number: int) -> None:
        self.project = project
        self.round = get_object_or_404(scored_rounds(project), number=number)
        self.tree = TagTree.from_snapshot(self.round.tag_tree)
        self.levels = self.tree.levels[: self.tree.working_level]
        self.level = chosen_level(request, self.levels) or self.tree.working_level
        scores = scores_of(self.round)
        self.groups = groups_of(scores.by_tag, self.tree, self.level)
        self.by_document = parts_by_document(scores.by_document, self.level)
        self.confusions = Confusions(self.groups)

    @cached_property
    def titles(self) -> dict[int, str]:
        titles = dict.fromkeys(self.by_document, _("Withdrawn document"))
        for chunk in chunks(list(titles)):
            shown = visible_documents(self.project).filter(pk__in=chunk)
            titles.update(shown.values_list("pk", "title"))
        return titles

    def documents(self) -> list[tuple[str, Part]]:
        return [(self.titles[document], part) for document, part in self.by_document.items()]

    def tags(self) -> list[TagRow]:
        given = parts_by(self.groups, lambda group: group.pretag)
        wrong = self.confusions.taken_for()
        return [
            TagRow(tag, part, given[tag].overall if tag in given else Share(0, 0), wrong[tag])
            for tag, part in parts_by(self.groups, lambda group: group.gold).items()
        ]

    def fall_since(self, number: int) -> Fall | None:
        def code_now(tag: Label) -> str:
            return self.tree.code(tag.id, self.level) if tag.id in self.tree.nodes else tag.code

        earlier = self.project.rounds.get(number=number)
        tree = TagTree.from_snapshot(earlier.tag_tree)
        groups = groups_of(scores_of(earlier).by_tag, tree, self.level)
        return explain_fall(groups, self.groups, self.by_document, code_now)


@for_role(Role.VIEWER)
def round_page(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    report = Report(request, member.project, number)
    table = round_table(member.project, report.level)
    row = next(row for row in table if row.number == number)
    alike = [
        r for r in table if r.number < number and r.mark == row.mark and r.figures.overall.words
    ]
    fell = alike and (alike[-1].figures.overall.percent or 0) > (row.figures.overall.percent or 0)
    fall = report.fall_since(alike[-1].number) if fell else None
    documents = report.documents()
    context = {
        "defined": DEFINITIONS,
        "round": report.round,
        "tagger": METHODS[report.round.tagger][0],
        "row": row,
        "levels": report.levels,
        "level": report.level,
        "whole": part_of(report.groups),
        "interval": interval(row.figures.overall),
        "blind_interval": interval(row.figures.blind),
        "search": reverse("concordance", args=[member.project.slug])
        + f"?round={number}&level={report.level}&",
        "squares": report.confusions.squares(),
        "other_tags": len(report.confusions.labels[MOST_TAGS:]),
        "tags": report.tags(),
        "factors": by_factor(report.groups, report.tree).items(),
        "documents": documents[:DOCUMENTS],
        "more_documents": len(documents[DOCUMENTS:]),
    }
    if fall:
        context |= {
            "fall": fall,
            "earlier": alike[-1],
            "fallen_kinds": [
                (_("Share of unknown words"), fall.more_unknown),
                (_("Accuracy on known words"), fall.on_known),
                (_("Accuracy on unknown words"), fall.on_unknown),
            ],
            "fallen_documents": [
                (report.titles[d], n) for d, n in fall.documents[:CAUSES] if n > 0
            ],
            "fallen_tags": [(code, n) for code, n in fall.tags[:CAUSES] if n > 0],
        }
    return render(request, "reports/round.html", context)


@for_role(Role.VIEWER)
def round_file(
    request: HttpRequest, member: Member, number: int, name: str, format: str
) -> HttpResponse:
    report = Report(request, member.project, number)
    title = f"{member.project.slug}-round-{number}-{name}"
    if name == "confusion" and report.groups:
        corner = _("Gold (rows) by pre-tag (columns)")
        return download(
            title,
            format,
            lambda: report.confusions.rows(corner),
            lambda: _heat_map(report.confusions),
        )
    if name == "documents":
        return download(title, format, lambda: _rows(_("Document"), report.documents()))
    if name == "tags":
        parts = [(row.label.code, row.part) for row in report.tags()]
        return download(title, format, lambda: _rows(_("Tag"), parts))
    raise Http404


def _rows(heading: str, parts: list[tuple[str, Part]]) -> list[list[Cell]]:
    figures = ("scored", "errors", "accuracy", "known", "unknown", "unknown_share")
    rows: list[list[Cell]] = [[heading, *(str(DEFINITIONS[figure].name) for figure in figures)]]
    for name, part in parts:
        shares = (part.overall, part.known, part.unknown, part.unknown_share)
        rows.append([name, part.overall.words, part.errors, *(share.percent for share in shares)])
    return rows


def _heat_map(confusions: Confusions) -> str:
    squares = confusions.squares()
    names = [square.pretag.code if square.pretag else _("other errors") for square in squares[0]]
    cells = [[(square.words, square.shade) for square in row] for row in squares]
    return heat_map(_("Pre-tag"), _("Gold"), names, cells)
