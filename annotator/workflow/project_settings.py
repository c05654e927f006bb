"""Changing a project's settings."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Field
from django.utils.text import capfirst

from annotator.corpus.models import Action
from annotator.projects.models import Member, Project
from annotator.workflow.consequences import after_other_change


@transaction.atomic
def change_settings(member: Member, values: Mapping[str, object]) -> None:
    project = member.project
    project.lock()
    row = Project.objects.filter(pk=project.pk)
    before = row.values(*values).get()
    changes = [
        f"“{_label(name)}” from {_shown(name, before[name])} to {_shown(name, new)}"
        for name, new in values.items()
        if new != before[name]
    ]
    if not changes:
        return
    details = {"before": before, "after": dict(values), "summary": f"Changed {', '.join(changes)}."}
    row.update(**values)
    project.refresh_from_db()
    Action.objects.create(project=project, user=member.user, kind="settings", details=details)
    after_other_change(project)


def _label(name: str) -> str:
    return capfirst(str(_field(name).verbose_name))


def _shown(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    text = ", ".join(value) if isinstance(value, list) else str(value)
    return str(dict(_field(name).flatchoices).get(text, text or "none"))


def _field(name: str) -> "Field[Any, Any]":
    return next(field for field in Project._meta.fields if field.name == name)
