"""Adding a backup's projects to a site, beside those that it has: all of them, or none."""

from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.utils.translation import gettext as _

from annotator.accounts.models import User
from annotator.backups.archive import Backup
from annotator.backups.copying import Copy
from annotator.backups.deleting import hidden_project, purge
from annotator.backups.people import StandIns
from annotator.corpus.models import Action, Tally
from annotator.database.statistics import measure_after_loading
from annotator.errors import Refusal
from annotator.projects.models import Project, Role
from annotator.rounds.models import Round
from annotator.tagsets.models import TagSet
from annotator.workflow.consequences import after_other_change
from annotator.workflow.new_project import free_slug
from taggers.encoder import DEFAULT_ENCODER
from taggers.progress import Progress, no_progress, part_of


def add_projects(
    backup: Backup, lead: User | None, progress: Progress = no_progress, key: UUID | None = None
) -> list[Project]:
    """`lead` leads each of them. Of several runs with one key, only one is published."""
    key = key or uuid4()
    if done := list(Project.objects.filter(actions__kind="restore", actions__key=key)):
        return done
    mark = f"restoring-{key.hex[:16]}-"
    _discard(mark)
    try:
        sources = _projects_in(backup)
        people = StandIns(backup, lead, mark)
        copies = []
        for index, source in enumerate(sources):
            copy = hidden_project(mark)
            share = part_of(progress, index / len(sources), (index + 1) / len(sources))
            Copy(backup, source.pk, copy, people.ids).run(share)
            _check(copy)
            copies.append(copy)
        measure_after_loading()
        with transaction.atomic():
            people.publish()
            for source, copy in zip(sources, copies, strict=True):
                _publish(source, copy, lead, key)
    except BaseException:
        _discard(mark)
        raise
    return sources


def _projects_in(backup: Backup) -> list[Project]:
    """Unsaved, and with the ids that they have in the backup."""
    projects = []
    for source in sorted(set(backup.manifest.projects)):
        (batch,) = backup.batches(source, Project)
        project = Project(**{name: value for name, (value,) in batch.items()})
        if not project.deleted_at:
            project.clean_fields()
            project.pk, project.language_code = source, project.language.code
            # Any other name would have this site download, or open, what the backup chooses.
            project.encoder = project.encoder and DEFAULT_ENCODER
            projects.append(project)
    if not projects:
        raise Refusal(_("This backup holds no project."))
    return projects


def _check(project: Project) -> None:
    """Pages rely on these rows, and would follow a loop of tags for ever."""
    Tally.of(project)
    TagSet.objects.get(pk=project.pk)
    _refuse_loops(project.tags.values("id", "parent_id", "merged_into_id", "parts"))
    for snapshot in project.rounds.values_list("tag_tree", flat=True).iterator(1):
        _refuse_loops(snapshot.get("nodes", ()))


def _refuse_loops(tags: Iterable[Mapping[str, Any]]) -> None:
    steps = {
        tag["id"]: [tag["merged_into_id"]]
        if tag["merged_into_id"]
        else [tag["parent_id"], *tag["parts"]]
        for tag in tags
    }
    TopologicalSorter(steps).prepare()


def _publish(project: Project, copy: Project, lead: User | None, key: UUID) -> None:
    project.pk = copy.pk
    if Project.objects.filter(slug=project.slug).exists():
        project.slug = free_slug(project.slug)
        project.name = _("%s (restored)") % project.name[:100]
    project.save(force_update=True)
    if lead:
        project.members.update_or_create(user=lead, defaults={"role": Role.LEAD})
    details = {"summary": "Restored the project from a backup."}
    Action.objects.create(project=project, user=lead, kind="restore", key=key, details=details)
    # The job that was to open it stayed behind.
    project.rounds.filter(state=Round.State.PREPARING).delete()
    after_other_change(project)


def _discard(mark: str) -> None:
    for project in Project.objects.filter(slug__startswith=mark):
        purge(project)
    User.objects.filter(key__startswith=mark).delete()
