"""A tag set in memory, to be changed, checked, previewed, and only then stored."""

from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from annotator.database.bulk import chunks, reserve_ids
from annotator.errors import Refusal
from annotator.projects.models import Project
from annotator.tagsets.compounds import basic_parts
from annotator.tagsets.models import MAX_CODE_LENGTH, MAX_LEVELS, MAX_TAGS, Tag, TagSet
from annotator.tagsets.tree import Node, TagTree
from annotator.tagsets.uses import Uses

TAG_FIELDS = [
    field.attname
    for field in Tag._meta.fields
    if field.name not in ("id", "project", "staged", "count")
]
SET_FIELDS = [field.attname for field in TagSet._meta.fields if field.name != "project"]

# By field, its value before and after.
Changed = dict[str, list[Any]]


class Difference(NamedTuple):
    tagset: Changed
    tags: list[tuple[int, Changed]]


class Draft:
    """Until it is stored, a new tag has a negative id."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.tagset = TagSet.objects.get(pk=project.pk)
        rows = list(project.tags.order_by("position", "pk"))
        self.tags = {tag.pk: tag for tag in rows if not tag.staged}
        self._being_imported = {tag.code for tag in rows if tag.staged}
        self._set_before = _values(self.tagset, SET_FIELDS)
        self._tags_before = {pk: _values(tag, TAG_FIELDS) for pk, tag in self.tags.items()}
        self.tree_before = self.tree()
        self.uses_before = Uses(self.tree_before, rows)

    def tree(self) -> TagTree:
        ordered = sorted(self.tags.values(), key=lambda tag: tag.position)
        nodes = [Node._make(getattr(tag, field) for field in Node._fields) for tag in ordered]
        tagset = self.tagset
        return TagTree(nodes, list(tagset.levels), tagset.working_level, tagset.separator)

    def present(self) -> list[Tag]:
        return [tag for tag in self.tags.values() if tag.is_present]

    def children(self, parent: Tag | None) -> list[Tag]:
        pk = parent and parent.pk
        found = [tag for tag in self.tags.values() if tag.parent_id == pk and tag.is_present]
        return sorted(found, key=lambda tag: tag.position)

    def below(self, tag: Tag) -> Iterator[Tag]:
        """Parents come before their children."""
        for child in self.children(tag):
            yield child
            yield from self.below(child)

    def parent(self, tag: Tag) -> Tag | None:
        return self.tags[tag.parent_id] if tag.parent_id else None

    def above(self, tag: Tag | None) -> Iterator[Tag]:
        while tag := tag and self.parent(tag):
            yield tag

    def new(self, **values: Any) -> Tag:
        """It comes last among its siblings."""
        position = len(self.tags)
        tag = Tag(pk=-1 - position, project=self.project, position=position, **values)
        self.tags[tag.pk] = tag
        return tag

    def finish(self) -> None:
        """Draw the consequences for levels and compounds, or refuse what is no longer a tree."""
        self._check_ancestry()
        self._settle_levels()
        self._settle_compounds()
        self._check_codes()

    def difference(self) -> Difference:
        """A new tag is put as having been removed into its parent, which is what its undo does."""
        tags = []
        for pk, tag in self.tags.items():
            before = self._tags_before.get(pk)
            if before is None:
                # Compounds are made on first use, and people may go on to use this one.
                before = {} if tag.parts else {"removed": True, "merged_into_id": tag.parent_id}
            if changed := _changed(before, tag):
                tags.append((pk, changed))
        return Difference(_changed(self._set_before, self.tagset), tags)

    def store(self) -> Difference:
        """The caller has held the project's lock since before the draft was made."""
        new = self._give_ids()
        difference = self.difference()
        old = [(pk, changed) for pk, changed in difference.tags if pk in self._tags_before]
        # No two rows may share a code even for a moment, as they would when codes change places.
        for chunk in chunks(pk for pk, _changed in old):
            Tag.objects.filter(pk__in=chunk).update(removed=True)
        for pk, changed in old:
            self.tags[pk].save(update_fields={*changed, "removed"})
        Tag.objects.bulk_create(new)
        self.tagset.save()
        return difference

    def _give_ids(self) -> list[Tag]:
        new = [tag for tag in self.tags.values() if tag.pk < 0]
        ids: dict[Any, int] = dict(
            zip([tag.pk for tag in new], reserve_ids(Tag, len(new)), strict=True)
        )
        for tag in self.tags.values():
            tag.pk = ids.get(tag.pk, tag.pk)
            tag.parent_id = ids.get(tag.parent_id, tag.parent_id)
            tag.merged_into_id = ids.get(tag.merged_into_id, tag.merged_into_id)
            tag.parts = [ids.get(part, part) for part in tag.parts]
        self.tags = {tag.pk: tag for tag in self.tags.values()}
        return new

    def _check_ancestry(self) -> None:
        for tag in self.tags.values():
            parent = self.parent(tag)
            if tag.is_present and parent and not parent.is_present:
                raise Refusal(
                    _("The parent of %(code)s, %(parent)s, would not be in the tag set.")
                    % {"code": tag.code, "parent": parent.code}
                )
            if tag.is_present and parent and (parent.parts or tag.parts):
                raise Refusal(_("A compound has no parent and no children. Use its parts."))
            self._check_path(tag, ())

    def _check_path(self, tag: Tag, path: tuple[Tag, ...]) -> None:
        if tag in path:
            raise Refusal(
                _("These tags would go round in a circle: %(codes)s. Choose another tag.")
                % {"codes": ", ".join(step.code for step in (*path[path.index(tag) :], tag))}
            )
        if len(path) > 10 * MAX_LEVELS:
            raise Refusal(_("%(code)s would be too deep in the tree.") % {"code": path[0].code})
        for pk in [tag.merged_into_id] if tag.merged_into_id else [tag.parent_id, *tag.parts]:
            if pk:
                self._check_path(self.tags[pk], (*path, tag))

    def _settle_levels(self) -> None:
        present = self.present()
        for tag in present:
            tag.level = max(step.level for step in (tag, *self.above(tag)))
        levels = self.tagset.levels
        deepest = max([self.tagset.working_level, *(tag.level for tag in present)])
        if deepest > MAX_LEVELS:
            raise Refusal(_("A tag set has at most %(levels)d levels.") % {"levels": MAX_LEVELS})
        levels += [_("Level %d") % number for number in range(len(levels) + 1, deepest + 1)]

    def _settle_compounds(self) -> None:
        """Each follows its parts. Those that come to be spelt alike become one."""
        compounds = [tag for tag in self.present() if tag.parts]
        if not compounds:
            return
        if not self.tagset.separator:
            raise Refusal(
                _("The tag set needs its separator while it has compounds, such as %(code)s.")
                % {"code": compounds[0].code}
            )
        tree = self.tree()
        by_code = {tag.code: tag for tag in self.present() if not tag.parts}
        spelt: dict[str, Tag] = {}
        parts = {tag: basic_parts(tree, tag.pk) for tag in compounds}
        for tag in sorted(compounds, key=lambda tag: parts[tag] != tag.parts):
            code = tree.code(tag.pk)
            if any(self.tags[part].removed for part in parts[tag]):
                tag.removed = True
            elif parts[tag] == tag.parts and code not in spelt:
                tag.code, spelt[code] = code, tag
            else:
                # Its own row keeps the old parts, so that an undo tells its words from later ones.
                if code not in spelt:
                    spelt[code] = by_code.get(code) or self.new(code=code, parts=parts[tag])
                tag.merged_into_id = spelt[code].pk

    def _check_codes(self) -> None:
        present = self.present()
        if len(present) > MAX_TAGS:
            raise Refusal(_("A project has at most %(tags)d tags.") % {"tags": MAX_TAGS})
        taken = set(self._being_imported)
        for tag in present:
            if len(tag.code) > MAX_CODE_LENGTH:
                raise Refusal(
                    _("The code %(code)s… is too long. Keep to %(length)d characters.")
                    % {"code": tag.code[:40], "length": MAX_CODE_LENGTH}
                )
            if tag.code in taken:
                raise Refusal(
                    _("Two tags would have the code %(code)s. Choose another, or merge them.")
                    % {"code": tag.code}
                )
            taken.add(tag.code)


def _values(row: Tag | TagSet, fields: list[str]) -> dict[str, Any]:
    return {field: copy(getattr(row, field)) for field in fields}


def _changed(before: dict[str, Any], row: Tag | TagSet) -> Changed:
    pairs = {field: [old, getattr(row, field)] for field, old in before.items()}
    return {field: pair for field, pair in pairs.items() if pair[0] != pair[1]}
