"""Running one job, in whatever process is to do it."""

import logging
import time

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from annotator.errors import Refusal
from annotator.jobs.heartbeat import beating
from annotator.jobs.models import Job, Lane
from taggers.errors import TaggerError

PROGRESS_SECONDS = 0.25

logger = logging.getLogger(__name__)


def run_job(pk: int) -> None:
    """Does nothing if another worker has claimed the job."""
    job = _claim(pk)
    if not job:
        return
    # Quick jobs follow every save, and would drown the rest.
    level = logging.DEBUG if job.lane == Lane.QUICK else logging.INFO
    logger.log(level, "Job %d (%s) started for %s", pk, job.task, job.project.slug)
    this_run = Job.objects.filter(pk=pk, runs=job.runs, state=Job.State.RUNNING)
    started = reported_at = time.monotonic()

    def progress(share: float) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= PROGRESS_SECONDS:
            this_run.update(progress=share)
            reported_at = time.monotonic()

    state = Job.State.FAILED
    try:
        with beating(this_run):
            message = import_string(job.task)(job, progress) or ""
        state = Job.State.DONE
    except (Refusal, TaggerError) as refusal:
        message = str(refusal)
    except Exception as error:
        logger.exception("Job %d (%s) failed", pk, job.task)
        message = _("Something unexpected went wrong: %(error)r") % {"error": error}
    if state == Job.State.DONE and not message:
        this_run.delete()
    else:
        # It may quote a file, and PostgreSQL stores no NUL.
        this_run.update(state=state, message=message.replace("\N{NULL}", ""), seen_at=Now())
    logger.log(level, "Job %d %s after %.1f s", pk, state, time.monotonic() - started)


def run_next(*lanes: Lane) -> bool:
    """Run the job that has waited longest in these lanes. False if there is none."""
    pk = _ready().filter(lane__in=lanes).order_by("pk").values_list("pk", flat=True).first()
    if pk is not None:
        run_job(pk)
    return pk is not None


def _ready() -> QuerySet[Job]:
    """However many workers there are, a project runs one job at a time in each lane."""
    running = Job.objects.filter(
        project=OuterRef("project"), lane=OuterRef("lane"), state=Job.State.RUNNING
    )
    due = Q(not_before=None) | Q(not_before__lte=Now())
    return Job.objects.filter(due, ~Exists(running), state=Job.State.QUEUED)


def _claim(pk: int) -> Job | None:
    job = Job.objects.select_related("project", "user").filter(pk=pk).first()
    if not job:
        return None
    waiting = _ready().filter(pk=pk, runs=job.runs)
    job.state, job.runs = Job.State.RUNNING, job.runs + 1
    with transaction.atomic():
        # This also waits for a save that counts on this job's being queued still.
        job.project.lock()
        claimed = waiting.update(state=job.state, runs=job.runs, seen_at=Now())
    return job if claimed else None
