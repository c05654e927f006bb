"""Previewing and importing, in the background, what a browser has sent."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from uuid import UUID, uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.formats import archives
from annotator.formats.errors import FormatError
from annotator.jobs.models import Job
from annotator.jobs.queue import Task, enqueue
from annotator.projects.models import Member, Project
from annotator.tagsets.tree import TagTree
from annotator.transfer.importing import import_files
from annotator.transfer.models import Draft
from annotator.transfer.reading import Reader
from annotator.transfer.survey import Options, Upload
from annotator.transfer.surveying import survey
from taggers.progress import Progress, no_progress

IMPORT = Task("annotator.transfer.uploads.import_task", gettext_noop("Importing"))
PREVIEW = Task("annotator.transfer.uploads.preview_task", gettext_noop("Reading the files"))
# Up to this size, unpacked, files are read while the page waits.
READ_AT_ONCE_BYTES = 300_000
DRAFTS_KEPT_FOR = timedelta(days=7)

# Each file's name in storage, and its own name.
Stored = Sequence[tuple[str, str]]


def queue_import(member: Member, files: Sequence[UploadedFile], options: Options) -> Job:
    """With no preview."""
    return _queue(member, _store(member.project, files), options)


def start_draft(member: Member, files: Sequence[UploadedFile], options: Options) -> Draft:
    project = member.project
    for old in project.drafts.filter(created_at__lt=timezone.now() - DRAFTS_KEPT_FOR):
        old.discard()
    draft = project.drafts.create(uploads=_store(project, files), options=options._asdict())
    preview(member, draft, options)
    return draft


def preview(member: Member, draft: Draft, options: Options) -> None:
    """Read the draft's files with these options."""
    at_once = _is_small(draft.uploads)
    with transaction.atomic():
        job = None if at_once else enqueue(PREVIEW, member.project, member.user)
        Draft.objects.filter(pk=draft.pk).update(options=options._asdict(), survey=None, job=job)
    if at_once:
        _survey(Draft.objects.get(pk=draft.pk), no_progress)


def preview_task(job: Job, progress: Progress) -> None:
    """A draft that has been discarded, or given other options, no longer points at this job."""
    for draft in job.project.drafts.filter(job=job):
        _survey(draft, progress)


@transaction.atomic
def import_draft(member: Member, draft: Draft, options: Options) -> None:
    """The job takes the files over. A second press finds no draft, and imports nothing."""
    if Draft.objects.filter(pk=draft.pk).delete()[0]:
        _queue(member, draft.uploads, options)


def import_task(job: Job, progress: Progress) -> str:
    uploads = _uploads(job.arguments["uploads"])
    options = Options.from_json(job.arguments["options"])
    message = import_files(
        job.project, job.user, uploads, options, progress, UUID(job.arguments["key"])
    )
    job.delete_uploads()
    return message


def _queue(member: Member, stored: Stored, options: Options) -> Job:
    arguments = {"uploads": stored, "options": options._asdict(), "key": uuid4().hex}
    return enqueue(IMPORT, member.project, member.user, **arguments)


def _survey(draft: Draft, progress: Progress) -> None:
    project, options = draft.project, Options.from_json(draft.options)
    reader = Reader(project, TagTree.of(project), _uploads(draft.uploads), options)
    found = asdict(survey(reader, progress))
    Draft.objects.filter(pk=draft.pk, job=draft.job_id).update(survey=found)


def _store(project: Project, files: Sequence[UploadedFile]) -> Stored:
    """Under names of ours: the names that they came with are only text."""
    folder = f"projects/{project.pk}/uploads"
    return [(default_storage.save(f"{folder}/{uuid4().hex}", f), f.name or "") for f in files]


def _is_small(stored: Stored) -> bool:
    if sum(default_storage.size(name) for name, _name in stored) > READ_AT_ONCE_BYTES:
        return False
    unpacked = 0
    for stored_name, name in stored:
        # The reading will stop at the same fault.
        with default_storage.open(stored_name) as file, suppress(FormatError):
            unpacked += archives.unpacked_size(file, name)
    return unpacked <= READ_AT_ONCE_BYTES


def _uploads(stored: Stored) -> list[Upload]:
    return [Upload(name, partial(default_storage.open, key)) for key, name in stored]
