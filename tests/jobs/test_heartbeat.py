from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.jobs.heartbeat import silent_jobs
from annotator.jobs.models import Job, Lane
from annotator.jobs.queue import Task, enqueue, recover
from annotator.jobs.running import run_job, run_next
from benchmarks.services import until
from tests.team import Team

LONG_AGO = timezone.now() - timedelta(hours=1)
DONE = Task(f"{__name__}.done", "Working")


def done(job, progress):
    return "Done."


def silent_for_long(job, progress):
    Job.objects.update(seen_at=LONG_AGO)
    until(lambda: not silent_jobs().exists(), 20)
    return "Noticed."


def taken_over(job, progress):
    recover(Job.objects.all())
    return "Too late."


@pytest.mark.django_db(transaction=True)
def test_a_task_that_reports_nothing_is_still_seen_to_be_alive(team, settings):
    settings.WORKER_TIMEOUT = 1
    run_job(enqueue(Task(f"{__name__}.silent_for_long", "Working"), team.project).pk)
    assert Job.objects.get().message == "Noticed."


def test_a_worker_that_was_given_up_for_dead_has_no_say(team):
    run_job(enqueue(Task(f"{__name__}.taken_over", "Working"), team.project).pk)
    assert Job.objects.get().state == "queued"


def test_a_project_runs_one_job_at_a_time_in_a_lane_and_holds_up_no_other(team):
    Job.objects.filter(pk=enqueue(DONE, team.project).pk).update(state="running")
    second = enqueue(DONE, team.project)
    enqueue(DONE, Team(slug="elsewhere").project)
    run_job(second.pk)
    assert [run_next(Lane.SLOW), run_next(Lane.SLOW)] == [True, False]
    assert [job.state for job in Job.objects.order_by("pk")] == ["running", "queued", "done"]


def test_the_health_check_tells_busy_workers_from_dead_ones(team, client):
    enqueue(DONE, team.project)
    Job.objects.update(created_at=LONG_AGO, state="running", seen_at=timezone.now())
    assert client.get("/health/").json()["workers"] == "ok"
    Job.objects.update(seen_at=LONG_AGO)
    assert client.get("/health/").json()["workers"] == "stalled"
