"""The dashboard's charts, each as lines that can be drawn or written as a table."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.charts import LineChart, Series
from annotator.quality.definitions import DEFINITIONS
from annotator.quality.pace import Pace
from annotator.reports.downloads import Cell
from annotator.reports.intervals import interval
from annotator.reports.round_row import RoundRow
from annotator.rounds.figures import Share

Table = Sequence[RoundRow]
_NOTHING = Share(0, 0)


class Line(NamedTuple):
    label: str
    values: Sequence[float | None]
    # What each value was worked out from, if it is an accuracy.
    shares: Sequence[Share] = ()


class Plot(NamedTuple):
    table: Table
    y_label: str
    lines: list[Line]

    def chart(self) -> LineChart:
        drawn = [line for line in self.lines if any(value is not None for value in line.values)]
        return LineChart(
            _("Round"),
            [row.number for row in self.table],
            self.y_label,
            [Series(line.label, line.values, [*map(interval, line.shares)]) for line in drawn],
            percents=bool(self.lines[0].shares),
            marks={row.number: row.mark for row in self.table if row.mark},
        )

    def rows(self) -> list[list[Cell]]:
        columns: dict[str, Sequence[Cell]] = {_("Round"): [row.number for row in self.table]}
        for line in self.lines:
            columns[line.label] = line.values
            if line.shares:
                ends = [interval(share) or (None, None) for share in line.shares]
                for heading, cells in (
                    (_("%(line)s, low"), [low for low, _high in ends]),
                    (_("%(line)s, high"), [high for _low, high in ends]),
                    (_("%(line)s, right"), [share.right for share in line.shares]),
                    (_("%(line)s, of"), [share.words for share in line.shares]),
                ):
                    columns[heading % {"line": line.label}] = cells
        columns[_("Batch choice")] = [row.batch_choice for row in self.table]
        columns[_("Doubt first")] = [int(row.doubt_first) for row in self.table]
        return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def accuracy_plot(table: Table) -> Plot:
    def line(label: str, shares: list[Share]) -> Line:
        return Line(label, [share.percent for share in shares], shares)

    # The audit of a doubt-first round is too small to be divided further.
    parts = [
        line(_name(part), [_NOTHING if r.doubt_first else getattr(r.figures, part) for r in table])
        for part in ("known", "unknown", "blind")
    ]
    overall = line(_("All words"), [row.figures.overall for row in table])
    return Plot(table, _name("accuracy"), [overall, *parts])


def growth_plot(table: Table) -> Plot:
    corpus = Line(_name("corpus_size"), [row.corpus_size for row in table])
    lexicon = Line(_name("lexicon"), [row.lexicon_size for row in table])
    return Plot(table, _("Words"), [corpus, lexicon])


def effort_plot(table: Table, by_round: Mapping[int, Pace]) -> Plot:
    rates = [by_round[row.id] for row in table]
    corrections = Line(_name("corrections"), [pace.corrections_per_thousand for pace in rates])
    minutes = Line(_name("pace"), [pace.minutes_per_thousand for pace in rates])
    return Plot(table, _("Per 1,000 words"), [corrections, minutes])


def _name(figure: str) -> str:
    return str(DEFINITIONS[figure].name)
