from datetime import timedelta

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from annotator.accounts.access import signed_in
from annotator.accounts.models import User
from annotator.corpus.models import Tally
from annotator.grid.questions import answered_for, deferrals
from annotator.jobs.models import Job, Lane
from annotator.projects.access import for_role, memberships
from annotator.projects.models import Member, Role
from annotator.reports.round_table import round_table
from annotator.retagging.refining import waiting_tags
from annotator.rounds.pool import has_text
from annotator.rounds.portions import unfinished_portions
from annotator.rounds.status import has_work, open_rounds
from annotator.transfer.documents import SWITCH
from annotator.transfer.uploads import IMPORT
from annotator.workflow.undo import UNDO

JOBS_SHOWN = 6
SUCCESS_SHOWN_FOR = timedelta(minutes=15)
ANSWERS_SHOWN_FOR = timedelta(days=3)


@signed_in
def home(request: HttpRequest, user: User) -> HttpResponse:
    members = list(memberships(user).order_by("project__name"))
    tallies = Tally.objects.in_bulk([member.project_id for member in members])
    rows = [(member, tallies[member.project_id]) for member in members]
    return render(request, "overview/home.html", {"rows": rows})


@for_role(Role.VIEWER)
def project_page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # Read first, so that a job which ends meanwhile leaves the page asking once more.
    jobs = _jobs(member)
    context = {
        "jobs": jobs,
        "polling": any(job.is_active for job in jobs),
        # What to do next depends on these. It does not on a download that may take an hour.
        "busy": any(job.is_active and job.lane == Lane.SLOW for job in jobs),
        "tally": Tally.of(project),
        "has_tags": project.tags.filter(staged=False, removed=False).exists(),
        "has_text": has_text(project),
        "has_work": has_work(member),
        "open_rounds": open_rounds(project),
        "questions": deferrals(project, waiting=True).count(),
        "waiting": waiting_tags(project),
        "answered": answered_for(member, since=timezone.now() - ANSWERS_SHOWN_FOR),
        "sent_back": unfinished_portions(project)
        .filter(assignee=member.user)
        .exclude(sent_back=""),
        "table": round_table(project),
    }
    fragment = "#state" if "HX-Request" in request.headers else ""
    return render(request, f"overview/project.html{fragment}", context)


def _jobs(member: Member) -> list[Job]:
    """Everyone sees what is running. Outcomes are for leads, who can act on them."""
    shown = Q(state__in=Job.ACTIVE) & ~Q(lane=Lane.QUICK)
    if member.is_lead:
        recent = Q(state=Job.State.DONE, seen_at__gt=timezone.now() - SUCCESS_SHOWN_FOR)
        # Other jobs have pages of their own for what came of them.
        shown |= (recent & Q(task__in=[IMPORT.path, SWITCH.path, UNDO.path])) | Q(
            state=Job.State.FAILED
        )
    jobs = member.project.jobs.filter(shown).order_by("-pk")
    return [job for index, job in enumerate(jobs) if index < JOBS_SHOWN or job.is_active]
