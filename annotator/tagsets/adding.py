"""Giving a project its tags."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from annotator.errors import Refusal
from annotator.formats.tagsets import TagSetRecord
from annotator.projects.models import Project
from annotator.tagsets.compounds import basic_parts
from annotator.tagsets.copying import Taking, take
from annotator.tagsets.draft import Draft
from annotator.tagsets.models import MAX_CODE_LENGTH, MAX_TAGS, TagSet
from annotator.tagsets.tree import TagTree


def install_tagset(project: Project, record: TagSetRecord | None) -> None:
    """With no record the set is empty, and takes the tags of the first gold imported."""
    TagSet.objects.create(project=project, levels=[_("Tag")])
    if record:
        draft = Draft(project)
        take(draft, record, Taking.ADD)
        draft.store()


def add_tag(project: Project, tree: TagTree, code: str, *, staged: bool = False) -> int:
    """Add a tag at the end of the top level: a compound, if the code spells one."""
    return _add(project, code, tree.parts_of(code), staged=staged)


def compound_tag(project: Project, tree: TagTree, parts: Sequence[int]) -> int:
    """The tag with these parts, made on first use. An exact code wins."""
    code = tree.separator.join(map(tree.code, parts))
    existing = project.tags.filter(code=code, merged_into=None, removed=False).first()
    if not existing:
        basic = [each for part in parts for each in basic_parts(tree, part)]
        return _add(project, code, basic, staged=False)
    if existing.staged:
        # An import is bringing it too, and could not be published beside a twin.
        project.tags.filter(pk=existing.pk).update(staged=False)
    return existing.pk


def _add(project: Project, code: str, parts: Sequence[int], *, staged: bool) -> int:
    position = project.tags.count()
    present = project.tags.filter(merged_into=None, removed=False).count()
    if len(code) > MAX_CODE_LENGTH or present >= MAX_TAGS:
        raise Refusal(
            _(
                "The tag %(code)s cannot be added. A project has at most %(tags)d tags, of at most"
                " %(length)d characters. Check that the words and tags are not swapped."
            )
            % {"code": code[:40], "tags": MAX_TAGS, "length": MAX_CODE_LENGTH}
        )
    return project.tags.create(code=code, parts=parts, position=position, staged=staged).pk
