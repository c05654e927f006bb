"""Reversing a change to the tag set, unless later work depends on it."""

from collections.abc import Collection
from typing import NoReturn

from django.utils.translation import gettext as _

from annotator.corpus.models import Action
from annotator.errors import Refusal
from annotator.retagging.changing import KIND, carry_out
from annotator.tagsets.draft import Changed, Draft
from annotator.tagsets.models import Tag, TagSet

CHANGES_NAMED = 5


def reverse(target: Action, inverse: Action) -> None:
    """Words that have an added tag fall back to its parent, and a redo gives it back to them."""
    draft = Draft(target.project)
    changes: dict[int, Changed] = dict(target.details["tags"])
    blocked = [pk for pk, changed in changes.items() if not _put_back(draft.tags[pk], changed)]
    if not _put_back(draft.tagset, target.details["tagset"]):
        _refuse(target, blocked, the_set=True)
    gone = [draft.tags[pk] for pk in changes if "removed" in changes[pk] and draft.tags[pk].removed]
    blocked += [pk for tag in gone for pk in _dependants(draft, tag)]
    if blocked:
        _refuse(target, blocked, the_set=False)
    for tag in gone:
        if not tag.merged_into_id and (words := _words_below(draft, tag)):
            raise Refusal(
                _("%(code)s is now in use (gold words: %(words)d). Merge or retire it instead.")
                % {"code": tag.code, "words": words}
            )
    try:
        draft.finish()
    except Refusal as refusal:
        _refuse(target, None, the_set=True, reason=str(refusal))
    summary: str = target.details["summary"]
    verb = "Redo" if summary.startswith("Undo: ") else "Undo"
    carry_out(draft, inverse, f"{verb}: {summary.partition(': ')[2] if target.undoes else summary}")


def _put_back(row: Tag | TagSet, changed: Changed) -> bool:
    """False if it has changed again since. Order, and a compound's spelling, only follow."""
    following = ["position", "code"] if isinstance(row, Tag) and row.parts else ["position"]
    intact = all(getattr(row, f) == new for f, (_old, new) in changed.items() if f not in following)
    for field, (old, _new) in changed.items():
        setattr(row, field, old)
    return intact


def _dependants(draft: Draft, gone: Tag) -> list[int]:
    """The tags that were put under it or merged into it later, and itself if it has moved."""
    found = [tag.pk for tag in draft.children(gone)]
    merged_before = draft.tree_before.aliases(gone.pk)
    found += [
        tag.pk
        for tag in map(draft.tags.__getitem__, merged_before)
        if tag.merged_into_id == gone.pk and not (tag.removed or tag.parts)
    ]
    moved = gone.merged_into_id != gone.parent_id and not gone.parts
    return [*found, gone.pk] if moved else found


def _words_below(draft: Draft, tag: Tag) -> int:
    tree = draft.tree_before
    below = [draft.tags[node.id] for node, _depth in tree.walk(tag.pk)]
    return sum(draft.uses_before.with_compounds[each.pk] for each in (tag, *below) if each.removed)


def _refuse(
    target: Action, tags: Collection[int] | None, *, the_set: bool, reason: str = ""
) -> NoReturn:
    """Names the later changes that still stand and touch these tags, or any tag if None."""
    standing: dict[int, Action] = {}
    for later in target.project.actions.filter(kind=KIND, pk__gt=target.pk).order_by("pk"):
        if later.details and not standing.pop(later.undoes_id or 0, None):
            standing[later.pk] = later
    names = [
        f"“{later.details['summary']}”"
        for later in reversed(standing.values())
        if tags is None
        or (the_set and later.details["tagset"])
        or any(pk in tags for pk, _changed in later.details["tags"])
    ]
    message = _("Later changes depend on this one. Undo them first: %s")
    named = message % " ".join(names[:CHANGES_NAMED]) if names else ""
    fallback = _("Tags that were made since depend on this change, so it cannot be undone.")
    raise Refusal(f"{reason} {named}".strip() or fallback)
