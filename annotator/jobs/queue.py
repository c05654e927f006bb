"""Asking for work, and asking for it again."""

from datetime import timedelta
from importlib import import_module
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext as _

from annotator.accounts.models import User
from annotator.database.compiled import compiled
from annotator.jobs.models import Job, Lane
from annotator.projects.models import Project


class Task(NamedTuple):
    """Names a function of `(job, progress)` that may return a message and is safe to run twice."""

    path: str
    title: str
    lane: Lane = Lane.SLOW


def enqueue(task: Task, project: Project, user: User | None = None, **arguments: Any) -> Job:
    """The row is part of the caller's transaction, so the work is never lost and never early."""
    job = project.jobs.create(
        user=user, task=task.path, title=task.title, lane=task.lane, arguments=arguments
    )
    if settings.CELERY_BROKER_URL:
        broker = import_module("annotator.jobs.broker")
        transaction.on_commit(lambda: broker.announce(job.pk, job.lane))
    return job


def enqueue_once(task: Task, project: Project) -> None:
    """For a task that catches up with everything so far: one waiting run is enough."""
    if not _waiting(project, task=task.path):
        project.jobs.filter(task=task.path, state=Job.State.FAILED).delete()
        enqueue(task, project)


@compiled
def _waiting(project: Project, *, task: str) -> QuerySet[Any, Any]:
    return project.jobs.filter(task=task, state=Job.State.QUEUED).values_list("pk")


def postpone(task: Task, project: Project, seconds: float) -> None:
    """Have the run that is waiting, if there is one, wait at least this long."""
    waiting = project.jobs.filter(task=task.path, state=Job.State.QUEUED)
    waiting.update(not_before=Now() + timedelta(seconds=seconds))


def run_again(jobs: QuerySet[Job]) -> None:
    jobs.filter(state=Job.State.FAILED).update(
        state=Job.State.QUEUED, progress=0, message="", interruptions=0
    )


def dismiss_jobs(jobs: QuerySet[Job]) -> None:
    """Forget those that have ended, with the uploads that they kept in order to be run again."""
    for job in jobs.filter(state__in=[Job.State.DONE, Job.State.FAILED]):
        job.delete_uploads()
        job.delete()


def recover(jobs: QuerySet[Job]) -> None:
    """Deal with jobs whose worker died.

    Each is started once more by itself. After that it waits for a person, since the job may be
    what kills the worker.
    """
    running = jobs.filter(state=Job.State.RUNNING)
    running.filter(interruptions__gt=0).update(
        state=Job.State.FAILED,
        message=_("It was interrupted twice: Tagloop was stopped, or ran out of memory."),
    )
    running.update(
        state=Job.State.QUEUED,
        progress=0,
        interruptions=F("interruptions") + 1,
        message=_("It was interrupted, and starts again."),
    )
