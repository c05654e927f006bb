"""What a worker process does: the jobs of one lane, one at a time, for good."""

import logging
import threading
import time
from importlib import import_module

from django.conf import settings
from django.db import close_old_connections, connection

from annotator.jobs.heartbeat import silent_jobs
from annotator.jobs.models import Job, Lane
from annotator.jobs.queue import recover
from annotator.jobs.running import run_job, run_next

POLL_SECONDS = 0.1
# With a broker, looking at the table is for lost messages and postponed jobs.
SWEEP_SECONDS = 1

logger = logging.getLogger(__name__)
_busy = threading.Lock()


def work_on(lane: Lane) -> None:
    if settings.SOLE_SERVER:
        # This is the lane's only worker, so what is marked as running was the last one's.
        recover(Job.objects.filter(lane=lane))
    if not settings.CELERY_BROKER_URL:
        _poll(lane, POLL_SECONDS)
        return

    def run_announced(pk: int) -> None:
        logger.info("Job %d came from the broker", pk)
        with _busy:
            close_old_connections()
            run_job(pk)
            # Another worker may have passed over a job that had to wait for this one.
            _run_waiting(lane)

    threading.Thread(target=_poll, args=[lane, SWEEP_SECONDS], daemon=True).start()
    import_module("annotator.jobs.broker").listen(lane, run_announced)


def _poll(lane: Lane, seconds: float) -> None:
    while True:
        try:
            with _busy:
                _run_waiting(lane)
        except Exception as error:
            logger.warning("The %s worker will try again, after %r", lane, error)
            connection.close()
            time.sleep(SWEEP_SECONDS)
        time.sleep(seconds)


def _run_waiting(lane: Lane) -> None:
    # Reading first keeps an idle worker from asking for SQLite's write lock.
    while Job.objects.filter(state__in=Job.ACTIVE).exists():
        # A laptop that wakes finds every job silent, so there a worker judges only its own lane.
        dead = silent_jobs().filter(lane=lane) if settings.SOLE_SERVER else silent_jobs()
        if dead.exists():
            logger.warning("A worker has died. Its job is taken from it.")
            recover(dead)
        if not run_next(lane):
            return
