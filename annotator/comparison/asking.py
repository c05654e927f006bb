"""Asking for a comparison, which a worker makes in `comparing`, and for the newest model."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from annotator.jobs.models import Job, Lane
from annotator.jobs.queue import Task, enqueue_once
from annotator.projects.models import Project
from annotator.rounds.models import Round

COMPARE = Task(
    "annotator.comparison.comparing.compare_taggers", gettext_noop("Comparing taggers"), Lane.IDLE
)


def comparison_jobs(project: Project) -> QuerySet[Job]:
    """Those that wait, run or have failed. One that succeeds leaves no row."""
    return project.jobs.filter(task=COMPARE.path)


@transaction.atomic
def request_comparison(project: Project) -> None:
    project.lock()
    if not comparison_jobs(project).filter(state__in=Job.ACTIVE).exists():
        enqueue_once(COMPARE, project)


def last_trained(project: Project) -> Round | None:
    return project.rounds.exclude(opened_at=None).exclude(model="").order_by("number").last()
