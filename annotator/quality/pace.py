"""The rates that follow from people's efforts."""

from collections import defaultdict
from typing import Literal, NamedTuple

from django.db.models import Sum

from annotator.projects.models import Project
from annotator.quality.models import Effort


class Pace(NamedTuple):
    words: int = 0
    suggested: int = 0
    corrections: int = 0
    seconds: float = 0

    @property
    def minutes(self) -> float:
        return self.seconds / 60

    @property
    def minutes_per_thousand(self) -> float | None:
        return 1000 * self.minutes / self.words if self.words and self.seconds else None

    @property
    def corrections_per_thousand(self) -> float | None:
        return 1000 * self.corrections / self.suggested if self.suggested else None


def paces(project: Project, by: Literal["round", "user"], **only: int) -> defaultdict[int, Pace]:
    """By the id of each round or of each person."""
    efforts = Effort.objects.filter(round__project=project, **only)
    rows = efforts.values_list(by).annotate(*map(Sum, Pace._fields))
    return defaultdict(Pace, {pk: Pace(*sums) for pk, *sums in rows})
