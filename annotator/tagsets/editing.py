"""The changes that a lead can make to a draft. None touches an annotation: they move pointers."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotator.errors import Refusal
from annotator.tagsets.draft import Draft
from annotator.tagsets.models import Tag

INHERITED = ("colour", "open_class", "upos", "features")


def add(draft: Draft, parent: Tag | None, **values: Any) -> Tag:
    """What is not given is taken from the parent."""
    if parent:
        values = {field: getattr(parent, field) for field in INHERITED} | values
    return draft.new(parent_id=parent and parent.pk, level=_level_under(draft, parent), **values)


def split(draft: Draft, tag: Tag, names: Sequence[tuple[str, str]]) -> None:
    """The tag stays as the parent of the new ones, so its words stay valid until reviewed."""
    for code, name in names:
        add(draft, tag, code=code, name=name)


def move(draft: Draft, tag: Tag, parent: Tag | None, before: Tag | None = None) -> None:
    """With all that is below it. It comes last among its new siblings unless told otherwise."""
    if parent and tag in (parent, *draft.above(parent)):
        raise Refusal(
            _("%(code)s cannot go under %(parent)s: the parents would go round in a circle.")
            % {"code": tag.code, "parent": parent.code}
        )
    siblings = [other for other in draft.children(parent) if other != tag]
    if before and before not in siblings:
        raise Refusal(
            _("%(code)s cannot go before %(other)s, which has another parent.")
            % {"code": tag.code, "other": before.code}
        )
    if parent != draft.parent(tag):
        _shift(draft, tag, _level_under(draft, parent) - tag.level)
        tag.parent_id = parent.pk if parent else None
    siblings.insert(siblings.index(before) if before else len(siblings), tag)
    for position, sibling in enumerate(siblings):
        sibling.position = position


def retire(draft: Draft, tag: Tag, *, retired: bool = True) -> None:
    for each in (tag, *draft.below(tag), *(() if retired else draft.above(tag))):
        each.retired = retired


def merge(draft: Draft, tag: Tag, into: Tag) -> None:
    """Its children go along, and those inflected like one of the target's merge with that."""
    _refuse_itself(tag, into)
    if tag in draft.above(into):
        into.parent_id, into.level, into.position = tag.parent_id, tag.level, tag.position
    twins = {cell_of(child): child for child in draft.children(into) if child != tag}
    tag.merged_into_id = into.pk
    for child in draft.children(tag):
        if child.factors and cell_of(child) in twins:
            merge(draft, child, twins[cell_of(child)])
        else:
            child.parent_id = into.pk


def delete(draft: Draft, tag: Tag, replacement: Tag | None) -> None:
    """Its children move up to its parent. Only a tag that has no gold needs no replacement."""
    _refuse_itself(tag, replacement)
    if not replacement and (words := draft.uses_before.with_compounds[tag.pk]):
        raise Refusal(
            _("%(code)s is in use (gold words: %(words)d). Choose a replacement, or retire it.")
            % {"code": tag.code, "words": words}
        )
    for child in draft.children(tag):
        child.parent_id = tag.parent_id
    # A word that is tagged with it meanwhile, in an open grid, then falls to the parent.
    tag.merged_into_id = replacement.pk if replacement else tag.parent_id
    tag.removed = not replacement


def collapse_level(draft: Draft, level: int) -> None:
    """The level's tags merge into their parents, and deeper ones come up a level."""
    for tag in draft.present():
        if tag.level == level and (parent := draft.parent(tag)):
            delete(draft, tag, parent)
        elif tag.level >= level:
            tag.level -= 1
    del draft.tagset.levels[level - 1]
    if draft.tagset.working_level >= level:
        draft.tagset.working_level -= 1


def collapse_rare(draft: Draft, fewer_than: int) -> None:
    """Tags below the working level have had no chance to be used, so they only go with a parent."""
    tree = draft.tree_before
    words: Counter[int] = Counter()
    for used, count in draft.uses_before.with_compounds.items():
        words.update(dict.fromkeys(tree.lineage(used), count))
    for node, _depth in tree.walk():
        tag = draft.tags[node.id]
        rare = words[tag.pk] < fewer_than
        if rare and tag.is_present and tag.parent_id and tag.level <= draft.tagset.working_level:
            for each in [tag, *draft.below(tag)]:
                each.merged_into_id = tag.parent_id


def cell_of(tag: Tag) -> frozenset[tuple[str, str]]:
    """What tells an inflected tag from the others of its paradigm, in any order of the factors."""
    return frozenset((factor, value) for factor, value in tag.factors)


def _refuse_itself(tag: Tag, other: Tag | None) -> None:
    if tag == other:
        raise Refusal(_("Choose a tag other than %(code)s itself.") % {"code": tag.code})


def _level_under(draft: Draft, parent: Tag | None) -> int:
    """One below the parent, yet such that the child of a tag that is offered is offered too."""
    tagset = draft.tagset
    if not parent:
        return 1
    if parent.level == tagset.working_level:
        if tagset.working_level < len(tagset.levels):
            return parent.level
        tagset.working_level += 1
    return parent.level + 1


def _shift(draft: Draft, tag: Tag, levels: int) -> None:
    """The tags below it follow, but each stays on its own side of the working level."""
    working = draft.tree_before.working_level
    for each in (tag, *draft.below(tag)):
        was_offered = each.level <= working
        each.level += levels
        if was_offered and each != tag:
            each.level = min(each.level, draft.tagset.working_level)
        elif each != tag:
            each.level = max(each.level, draft.tagset.working_level + 1)
