"""Asking for suggestions, vectors and summaries. Only a worker imports what makes them."""

from django.utils.translation import gettext_noop

from annotator.jobs.models import Job, Lane
from annotator.jobs.queue import Task, enqueue_once
from annotator.projects.models import Project

LEARN = Task("annotator.rounds.live.learn", gettext_noop("Updating suggestions"), Lane.QUICK)
ENCODE = Task(
    "annotator.rounds.encoding.encode_ahead", gettext_noop("Preparing the encoder"), Lane.IDLE
)
SUMMARISE = Task(
    "annotator.quality.summaries.summarise_task", gettext_noop("Summing up the round"), Lane.QUICK
)


def request_summary(project: Project) -> None:
    enqueue_once(SUMMARISE, project)


def request_encoding(project: Project) -> None:
    if project.encoder:
        enqueue_once(ENCODE, project)


def request_learning(project: Project) -> None:
    enqueue_once(LEARN, project)


def learning_jobs(project: Project) -> list[int]:
    """The ids of the runs that are under way or waiting."""
    jobs = project.jobs.filter(task=LEARN.path, state__in=Job.ACTIVE)
    return list(jobs.values_list("pk", flat=True))


def is_encoding(project: Project) -> bool:
    return project.jobs.filter(task=ENCODE.path, state__in=Job.ACTIVE).exists()
