"""Backing up and restoring a project in the background, for the pages."""

import tempfile
from typing import IO
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator.accounts.models import User
from annotator.backups.archive import file_member, open_backup
from annotator.backups.deleting import hidden_project
from annotator.backups.restoring import add_projects
from annotator.backups.writing import back_up_project
from annotator.database.moment import reporting_aside
from annotator.errors import Refusal
from annotator.formats.limits import FILE_BYTES, MEGABYTE, ZIP_MEMBERS
from annotator.jobs.models import Job
from annotator.jobs.queue import Task, dismiss_jobs, enqueue
from annotator.projects.models import Member, Project
from taggers.progress import Progress

BACK_UP = Task("annotator.backups.tasks.back_up_task", gettext_noop("Making a backup"))
RESTORE = Task("annotator.backups.tasks.restore_task", gettext_noop("Restoring"))
UNPACKED_BYTES = 2000 * MEGABYTE


def backup_jobs(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(task=BACK_UP.path)


def restore_jobs(user: User) -> QuerySet[Job]:
    return Job.objects.filter(task=RESTORE.path, user=user).order_by("-pk")


@transaction.atomic
def queue_backup(lead: Member) -> None:
    """It takes the place of the last one. As the job's upload, its file goes when the job does."""
    project = lead.project
    project.lock()
    dismiss_jobs(backup_jobs(project))
    if not backup_jobs(project).exists():
        stored = f"projects/{project.pk}/backups/{uuid4().hex}"
        name = f"{project.slug}-{timezone.now():%Y-%m-%d}.tagloop.zip"
        enqueue(BACK_UP, project, lead.user, uploads=[(stored, name)])


def back_up_task(job: Job, progress: Progress) -> str:
    ((stored, _name),) = job.arguments["uploads"]
    with tempfile.TemporaryFile() as file, reporting_aside(progress) as report:
        back_up_project(job.project, file, report)
        job.delete_uploads()
        default_storage.save(stored, File(file))
    return _("The backup is ready to download.")


def check_upload(file: IO[bytes]) -> None:
    with open_backup(file) as backup:
        sizes = backup.sizes
    largest = max((size for n, size in sizes.items() if n.startswith(file_member(""))), default=0)
    if len(sizes) > ZIP_MEMBERS or sum(sizes.values()) > UNPACKED_BYTES or largest > FILE_BYTES:
        raise Refusal(
            _(
                "This backup is too large to restore through the browser. Ask whoever set up this"
                " site to run: tagloop restore FILE"
            )
        )


def queue_restore(user: User, file: IO[bytes]) -> Job:
    """A job needs a project, so a hidden one holds it and its upload."""
    check_upload(file)
    holder = hidden_project("upload-")
    stored = default_storage.save(f"projects/{holder.pk}/uploads/backup", File(file))
    return enqueue(RESTORE, holder, user, uploads=[(stored, "backup")], key=uuid4().hex)


def restore_task(job: Job, progress: Progress) -> str:
    ((stored, _name),) = job.arguments["uploads"]
    with default_storage.open(stored) as file, open_backup(file) as backup:
        projects = add_projects(backup, job.user, progress, UUID(job.arguments["key"]))
    return _("Restored %s.") % ", ".join(project.name for project in projects)
