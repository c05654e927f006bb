"""Between a project's tag set and a plain record: a file's, a built-in one, another project's."""

from dataclasses import fields
from enum import StrEnum
from typing import Any

from annotator.formats.tagsets import TagRecord, TagSetRecord, builtin_tagsets
from annotator.projects.models import Project
from annotator.tagsets.draft import Draft
from annotator.tagsets.editing import delete
from annotator.tagsets.models import Tag


class Taking(StrEnum):
    # Only the codes that the project lacks.
    ADD = "add"
    # Also the place and description of those that it has.
    UPDATE = "update"
    # Also, the project's other tags are deleted, or retired if they are in use.
    REPLACE = "replace"


def tagset_record(project: Project) -> TagSetRecord:
    """A compound is left out unless it has a description: projects make it on first use."""
    draft = Draft(project)
    tree, tagset = draft.tree_before, draft.tagset
    tags = [
        record_of(draft.tags[node.id], tree.code(node.parent_id) if node.parent_id else None)
        for node, _depth in tree.walk()
        if not node.parts or record_of(draft.tags[node.id]) != TagRecord(node.code)
    ]
    return TagSetRecord(
        project.slug,
        tagset.title or project.name,
        tagset.credit,
        tagset.separator,
        tuple(tagset.levels),
        tagset.working_level,
        tuple(tags),
    )


def record_of(tag: Tag, parent: str | None = None) -> TagRecord:
    values = {f.name: getattr(tag, f.name) for f in fields(TagRecord) if f.name != "parent"}
    values |= {"examples": tuple(tag.examples), "factors": tuple(map(tuple, tag.factors))}
    return TagRecord(**values, parent=parent)


def fields_of(record: TagRecord) -> dict[str, Any]:
    """All but the parent, with lists where a stored tag has lists."""
    values = vars(record) | {
        "examples": [*record.examples],
        "factors": [*map(list, record.factors)],
    }
    del values["parent"]
    return values


def take(draft: Draft, record: TagSetRecord, taking: Taking) -> None:
    """Tags are matched by code, so every annotation keeps its tag."""
    others = {tag.code: tag for tag in draft.present()}
    whole = taking != Taking.ADD or not others
    taken: dict[str | None, Tag] = {}
    for position, given in enumerate(record.tags):
        known = others.pop(given.code, None)
        tag = taken[given.code] = known or draft.new()
        if whole or not known:
            parent = taken.get(given.parent)
            vars(tag).update(fields_of(given), parent_id=parent and parent.pk)
        if whole:
            tag.position = position
    tagset = draft.tagset
    if whole or _outgrows(record, tagset.title):
        tagset.title, tagset.credit = record.title, record.credit
    if whole:
        tagset.levels, tagset.working_level = list(record.levels), record.working_level
    elif len(record.levels) > len(tagset.levels):
        tagset.levels += record.levels[len(tagset.levels) :]
        tagset.working_level = max(tagset.working_level, record.working_level)
    tagset.separator = tagset.separator or record.separator
    _find_compounds(draft, [tag for tag in taken.values() if tag.pk < 0])
    if taking == Taking.REPLACE:
        for tag in others.values():
            if draft.uses_before.with_compounds[tag.pk]:
                tag.retired = not tag.parts
            else:
                delete(draft, tag, None)


def _outgrows(record: TagSetRecord, title: str) -> bool:
    """Whether it adds a level to the built-in set of that title, which then no longer fits."""
    return any(
        base.title == title and base.levels == record.levels[:-1]
        for base in builtin_tagsets().values()
    )


def _find_compounds(draft: Draft, new: list[Tag]) -> None:
    """As in a corpus file, a new code is a compound if it spells other tags with the separator."""
    if not (separator := draft.tagset.separator):
        return
    ids = {tag.code: tag.pk for tag in draft.present()}
    parents = {tag.parent_id for tag in draft.present()}
    for tag in new:
        pieces = tag.code.split(separator)
        stands_alone = not tag.parent_id and tag.pk not in parents
        if stands_alone and len(pieces) > 1 and ids.keys() >= set(pieces):
            tag.parts = [ids[piece] for piece in pieces]
