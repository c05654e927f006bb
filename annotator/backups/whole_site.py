"""Restoring a whole site into an empty one. Every id, password and token is as it was."""

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import FileField

from annotator.accounts.models import User
from annotator.backups.archive import Backup, insert_batch
from annotator.backups.tables import SITE_TABLES, columns, project_tables
from annotator.database.statistics import measure_after_loading
from annotator.jobs.models import Job
from annotator.projects.models import Project
from taggers.progress import Progress, no_progress


def site_is_empty() -> bool:
    return not User.objects.exists() and not Project.objects.exists()


@transaction.atomic
def restore_site(backup: Backup, progress: Progress = no_progress) -> None:
    parts = [(None, table) for table in SITE_TABLES] + [
        (project, table) for project in backup.manifest.projects for table in project_tables()
    ]
    total = backup.size_of(parts)
    for project, table in parts:
        for batch in backup.batches(project, table):
            for name in batch:
                if isinstance(columns(table)[name], FileField):
                    batch[name] = [_store(backup, stored) for stored in batch[name]]
            insert_batch(table, batch)
            progress(backup.bytes_read / total)
    for job in Job.objects.filter(arguments__has_key="uploads"):
        uploads = job.arguments["uploads"]
        job.arguments["uploads"] = [(_store(backup, stored), name) for stored, name in uploads]
        job.save()
    # Their files were left out: a finished job keeps only what can be made again.
    Job.objects.filter(state=Job.State.DONE, arguments__has_key="uploads").delete()
    with connection.cursor() as cursor:
        tables = [*SITE_TABLES, *project_tables()]
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
    measure_after_loading()


def _store(backup: Backup, name: str) -> str:
    """Under its old name, unless the storage has another file there."""
    source = backup.open_file(name)
    if not source:
        return name
    with source:
        return default_storage.save(name, File(source))
