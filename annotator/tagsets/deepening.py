"""Going on to a deeper level that one of the language's built-in sets has ready."""

from dataclasses import replace

from annotator.formats.tagsets import TagSetRecord, builtin_tagsets
from annotator.projects.models import Project
from annotator.tagsets.tree import TagTree


def deeper_set(project: Project, tree: TagTree) -> TagSetRecord | None:
    """One whose last level the project lacks, though it has most of the tags that it refines.

    Tags that the project has done away with are left out, with those below them.
    """
    offered = {code for code, tag in tree.by_code.items() if not tree.nodes[tag].retired}
    for record in map(builtin_tagsets().__getitem__, project.language.tagsets):
        last = {tag.code: tag.parent for tag in record.tags if tag.level == len(record.levels)}
        parents = {*last.values()}
        if tree.by_code.keys().isdisjoint(last) and len(parents & offered) > len(parents) / 2:
            kept = (tag for tag in record.tags if last.get(tag.code, tag.code) in offered)
            return replace(record, tags=tuple(kept))
    return None
