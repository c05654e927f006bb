from annotator.errors import Refusal
from annotator.jobs.models import Job
from annotator.jobs.queue import Task, enqueue, recover
from annotator.jobs.running import run_job
from tests.team import client_of

FLAKY = Task(f"{__name__}.flaky", "Flaky work")


def flaky(job, progress):
    if job.runs == 1:
        raise Refusal("The <disk> is full.") if job.arguments["refuse"] else KeyError("gone")
    return f"Done in run {job.runs}."


def test_a_failed_job_shows_its_reason_and_can_be_run_again(team):
    job = enqueue(FLAKY, team.project, refuse=True)
    run_job(job.pk)
    client = client_of(team.lead.user)
    assert "The &lt;disk&gt; is full." in client.get(team.url).text
    client.post(f"{team.url}jobs/{job.pk}/rerun/")
    run_job(job.pk)
    run_job(job.pk)
    assert team.project.jobs.get().message == "Done in run 2."
    client.post(f"{team.url}jobs/{job.pk}/dismiss/")
    assert not Job.objects.exists()


def test_a_crash_is_reported_too(team):
    run_job(enqueue(FLAKY, team.project, refuse=False).pk)
    assert "KeyError('gone')" in Job.objects.get(state="failed").message


def test_an_interrupted_job_restarts_once_and_then_waits_for_a_person(team):
    enqueue(FLAKY, team.project)
    outcomes = []
    for _ in range(2):
        Job.objects.update(state="running")
        recover(Job.objects.all())
        outcomes.append(Job.objects.get().state)
    assert outcomes == ["queued", "failed"]
    assert "interrupted" in Job.objects.get().message
