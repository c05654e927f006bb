"""The tag set as the picker needs it."""

from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from annotator.database.compiled import compiled
from annotator.projects.models import Project
from annotator.tagsets.tree import TagTree

_TEXTS = ("id", "local_name", "guideline", "examples", "colour")


def palette_version(project: Project) -> int:
    """The last change to the tag set."""
    return max((pk for (pk,) in _last_change(project)), default=0)


@compiled
def _last_change(project: Project) -> QuerySet[Any, Any]:
    return project.actions.filter(kind="tag set").order_by("-pk").values_list("pk")[:1]


@compiled
def _texts(project: Project) -> QuerySet[Any, Any]:
    return project.tags.values_list(*_TEXTS)


def palette(project: Project) -> dict[str, Any]:
    # Read first, so that it is never newer than the tags.
    version = palette_version(project)
    tree = TagTree.of(project)
    texts = {row[0]: dict(zip(_TEXTS, row, strict=True)) for row in _texts(project)}
    tags = [
        {
            **texts[node.id],
            "key": str(node.id),
            "code": tree.code(node.id),
            "name": node.name or " + ".join(tree.node(part).name for part in node.parts),
            "parent": str(tree.parent(node.id) or ""),
            "factors": node.factors,
            "depth": depth,
            "group": tree.is_underspecified(node.id, tree.working_level),
            "offered": node.level <= tree.working_level and not node.retired,
        }
        for node, depth in tree.walk()
    ]
    return {
        "tags": tags,
        "merged": {pk: str(tree.resolve(pk)) for pk in tree.nodes if tree.nodes[pk].merged_into_id},
        "separator": tree.separator,
        "version": version,
        "address": reverse("palette", args=[project.slug]),
    }
