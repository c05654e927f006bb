"""Making an export or a release on disk, whole, before anyone is offered it."""

import hashlib
import re
import tempfile
from datetime import timedelta
from uuid import uuid4

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator.accounts.models import User
from annotator.corpus.models import Tally
from annotator.database.moment import one_moment, reporting_aside
from annotator.errors import Refusal
from annotator.formats.archives import zipped
from annotator.jobs.models import Job
from annotator.jobs.queue import Task, enqueue
from annotator.projects.models import Project
from annotator.transfer.exporting import Exporter
from annotator.transfer.models import Export
from annotator.transfer.releases import release_files
from annotator.transfer.selection import Choices
from taggers.progress import Progress, no_progress

EXPORT = Task("annotator.transfer.downloads.export_task", gettext_noop("Exporting"))
# Up to this size a file is made while the page waits, sooner than a job would start.
MADE_AT_ONCE_WORDS = 2_000
KEPT_FOR = timedelta(days=1)
KEPT_FOR_EACH_PERSON = 5


def is_quick(project: Project, choices: Choices) -> bool:
    tally = Tally.of(project)
    only_gold = choices.sentences == "gold" and not choices.machine
    return (tally.gold_words if only_gold else tally.words) <= MADE_AT_ONCE_WORDS


@transaction.atomic
def new_export(project: Project, user: User | None, format: str, choices: Choices) -> Export:
    passing = project.exports.filter(name="").order_by("-pk")
    older = passing.filter(created_at__lt=timezone.now() - KEPT_FOR)
    for export in {*older, *passing.filter(user=user)[KEPT_FOR_EACH_PERSON - 1 :]}:
        export.file.delete(save=False)
        export.delete()
    return project.exports.create(user=user, format=format, choices=choices._asdict())


@transaction.atomic
def new_release(
    project: Project,
    user: User | None,
    format: str,
    choices: Choices,
    *,
    name: str,
    licence: str,
    credits: str = "",
) -> Export:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,59}", name):
        raise Refusal(
            _("Name the release with Latin letters, digits, dots and dashes, such as 1.0.")
        )
    if not licence.strip():
        raise Refusal(_("Say under which licence the release may be used, such as CC BY 4.0."))
    project.lock()
    for earlier in project.exports.filter(name__iexact=name):
        if earlier.file or earlier.is_being_made:
            raise Refusal(
                _("There is a release %s, and it never changes. Choose a new name.") % name
            )
        earlier.delete()
    return project.exports.create(
        user=user,
        format=format,
        choices=choices._asdict(),
        name=name,
        licence=licence,
        credits=credits,
    )


def start(export: Export) -> None:
    if is_quick(export.project, Choices(**export.choices)):
        make(export)
        return
    with transaction.atomic():
        export.job = enqueue(EXPORT, export.project, export.user)
        export.save(update_fields=["job"])


def export_task(job: Job, progress: Progress) -> None:
    for export in job.project.exports.filter(job=job, file=""):
        with reporting_aside(progress) as report:
            make(export, report)


def make(export: Export, progress: Progress = no_progress) -> None:
    """Leaves either a file or a refusal in the export."""
    project = export.project
    unmade = Export.objects.filter(pk=export.pk, file="")
    try:
        choices = Choices(**export.choices)
        with tempfile.TemporaryFile() as file:
            with one_moment():
                notify = export.notices.append
                exporter = Exporter(project, export.format, choices, notify, progress)
                file.writelines(
                    zipped(release_files(export, exporter)) if export.name else exporter.chunks()
                )
            export.size = file.tell()
            file.seek(0)
            export.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
            export.file.save(f"projects/{project.pk}/exports/{uuid4().hex}", File(file), save=False)
    except Refusal as refusal:
        export.refusal = str(refusal)
        unmade.update(refusal=export.refusal)
        return
    export.file_name = f"{project.slug}-{export.name}.zip" if export.name else exporter.file_name
    export.words = exporter.words.total()
    made = ("file", "file_name", "size", "sha256", "words", "notices")
    with transaction.atomic():
        project.lock()
        if not unmade.update(**{name: getattr(export, name) for name in made}):
            export.file.delete(save=False)
        elif export.name:
            summary = f"Made the release {export.name}."
            project.actions.create(user=export.user, kind="release", details={"summary": summary})
