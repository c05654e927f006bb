"""The log of rounds."""

from django.db.models import QuerySet

from annotator.corpus.models import Document
from annotator.projects.models import Project
from annotator.quality import summaries
from annotator.quality.scores import scores_within
from annotator.reports.plots import Plot, accuracy_plot
from annotator.reports.round_row import RoundRow
from annotator.rounds.figures import Figures, Segmentation
from annotator.rounds.models import SEED, Round


class RoundTable(list[RoundRow]):
    @property
    def accuracy(self) -> Plot:
        return accuracy_plot(self)

    @property
    def levels_differ(self) -> bool:
        return len({row.level for row in self}) > 1

    @property
    def marks(self) -> str:
        return "".join(row.mark for row in self)


def scored_rounds(project: Project) -> QuerySet[Round]:
    return project.rounds.filter(state=Round.State.CLOSED).exclude(number=SEED).order_by("number")


def round_table(project: Project, level: int | None = None) -> RoundTable:
    """At the given level, or else each round at the one that it was tagged at."""
    at_level = summaries.figures_at(project, level) if level else {}
    rows = RoundTable()
    for *facts, logged, segmentation in scored_rounds(project).values_list(*RoundRow._fields):
        figures = at_level.get(facts[0], Figures()) if level else Figures(**logged)
        rows.append(RoundRow._make([*facts, figures, Segmentation(**segmentation)]))
    return rows


def table_of(documents: QuerySet[Document], project: Project, level: int | None) -> RoundTable:
    """The rounds that scored words of these documents, with the accuracy of those words alone."""
    scores = scores_within(project, documents, level)
    return RoundTable(
        row._replace(figures=row.figures._replace(**scores[row.id]))
        for row in round_table(project, level)
        if row.id in scores
    )
