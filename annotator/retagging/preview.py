"""What a draft would do to each tag, and to how many gold words."""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.tagsets.draft import Changed, Draft
from annotator.tagsets.models import Tag
from annotator.tagsets.tree import TagTree
from annotator.tagsets.uses import Uses

_DESCRIPTION = {
    *("name", "local_name", "guideline", "examples", "colour"),
    *("open_class", "upos", "features", "factors"),
}


class Effect(NamedTuple):
    # Empty for the set as a whole.
    code: str
    what: str
    # The gold words that would read differently at some level, or need another look.
    words: int = 0


class Preview(NamedTuple):
    # Those that touch the most words come first.
    effects: list[Effect]
    # The same for the same change to the same tags, whatever people tag meanwhile.
    mark: str

    @property
    def touches_words(self) -> bool:
        return any(effect.words for effect in self.effects)


def preview_of(draft: Draft) -> Preview:
    difference, tree = draft.difference(), draft.tree()
    effects = list(_on_the_set(difference.tagset, tree))
    for pk, changed in difference.tags:
        effects += _on_tag(draft, tree, draft.tags[pk], changed)
    effects += _reviews(draft, tree)
    codes = [draft.tags[pk].code for pk, _changed in difference.tags]
    mark = sha256(json.dumps([difference, codes]).encode()).hexdigest()
    return Preview(sorted(effects, key=lambda effect: -effect.words), mark)


def _on_the_set(changed: Changed, tree: TagTree) -> Iterator[Effect]:
    if "levels" in changed:
        yield Effect("", _("The levels become: %s.") % " · ".join(tree.levels))
    if "working_level" in changed:
        yield Effect("", _("The working level becomes %d.") % tree.working_level)
    if changed.keys() - {"levels", "working_level"}:
        yield Effect("", _("The tag set’s title, credit or separator changes."))


def _on_tag(draft: Draft, tree: TagTree, tag: Tag, changed: Changed) -> Iterator[Effect]:
    before, uses = draft.tree_before, draft.uses_before
    parent = tree.code(tag.parent_id) if tag.parent_id else ""
    if tag.is_present and changed.keys() & {"removed", "merged_into_id"}:
        yield Effect(tag.code, _("is added under %s") % parent if parent else _("is added"))
        return
    code, words = before.nodes[tag.pk].code, uses.own[tag.pk]
    if tag.removed and not words:
        yield Effect(code, _("is deleted"))
    elif not tag.is_present:
        yield Effect(code, _("merges into %s") % tree.code(tag.pk), words)
    else:
        if "code" in changed:
            yield Effect(code, _("is renamed %s") % tag.code, words)
        if "parent_id" in changed:
            moves = _("moves under %s") % parent if parent else _("moves to the top")
            yield Effect(code, moves, uses.total[tag.pk])
        elif "level" in changed:
            yield Effect(code, _("goes to level %d") % tag.level, uses.total[tag.pk])
        if "retired" in changed:
            offer = _("is retired: its words keep it") if tag.retired else _("is offered again")
            yield Effect(code, offer)
        if changed.keys() & _DESCRIPTION:
            yield Effect(code, _("gets a new description"))
        if changed.keys() == {"position"} and _follows(before, tag.pk) != _follows(tree, tag.pk):
            yield Effect(code, _("changes place in the list"))


def _follows(tree: TagTree, tag: int) -> int | None:
    """The sibling before it."""
    siblings = [None, *(node.id for node in tree.children[tree.parent(tag)])]
    return siblings[siblings.index(tag) - 1]


def _reviews(draft: Draft, tree: TagTree) -> Iterator[Effect]:
    before = draft.uses_before.waiting()
    for tag, words in Uses(tree, draft.tags.values()).waiting().items():
        if (more := words - before.get(tag, 0)) > 0:
            yield Effect(tree.code(tag), _("stays valid, and its words queue for review"), more)
