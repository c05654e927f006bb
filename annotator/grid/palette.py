"""The tag set as the picker needs it."""

from typing import Any

from django.db.models import Max
from django.urls import reverse

from annotator.projects.models import Project
from annotator.tagsets.tree import TagTree


def palette_version(project: Project) -> int:
    """The last change to the tag set."""
    changes = project.actions.filter(kind="tag set")
    last: int = changes.aggregate(last=Max("pk", default=0))["last"]
    return last


def palette(project: Project) -> dict[str, Any]:
    # Read first, so that it is never newer than the tags.
    version = palette_version(project)
    tree = TagTree.of(project)
    texts = {
        row["id"]: row
        for row in project.tags.values("id", "local_name", "guideline", "examples", "colour")
    }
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
