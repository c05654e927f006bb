"""The code that an export writes for each tag: its own, one at a level, or a universal one."""

from django.utils.translation import gettext as _

from annotator.errors import Refusal
from annotator.formats.records import UNIVERSAL_TAGS, Universal
from annotator.projects.models import Project
from annotator.tagsets.compounds import is_coarse
from annotator.tagsets.tree import Node, TagTree
from annotator.transfer.selection import Choices


class ExportCodes(dict[int | None, str | None]):
    """By a tag's id. `universal` and `open_classes` are the writers' options for those codes."""

    def __init__(self, project: Project, choices: Choices) -> None:
        super().__init__({None: None})
        self._tree = tree = TagTree.of(project)
        level = choices.level
        if level is not None and not 1 <= level <= len(tree.levels):
            raise Refusal(_("The tag set's levels are 1 to %d.") % len(tree.levels))
        self._project = project
        rows = project.tags.values_list("pk", *Universal._fields)
        self._given = {pk: Universal(upos, features) for pk, upos, features in rows}
        self.universal: dict[str, Universal] = {}
        self.open_classes = set()
        # The codes that stop short of the chosen level.
        self.coarse = set()
        # In any other tag set, `AUX` or `SYM` only looks universal.
        is_universal = UNIVERSAL_TAGS.issuperset(tree.by_code)
        for tag in tree.nodes:
            shown = tree.resolve(tag) if level is None else tree.at_level(tag, level)
            code, universal = tree.code(tag, level), self._universal_of(shown)
            if choices.universal:
                code = universal.upos or (code if is_universal else "")
                universal = Universal(code)
            if code:
                self[tag] = code
            if level and is_coarse(tree, tag, level):
                self.coarse.add(code)
            if code and not tree.node(tag).removed:
                self.universal.setdefault(code, universal)
                self.open_classes.update([code] * tree.node(shown).open_class)

    def __missing__(self, tag: int) -> str:
        raise Refusal(
            _(
                "These tags have no universal tag: %s. A lead can give each one on the Tags page."
                " Or export the project's own tags."
            )
            % ", ".join(node.code for node in self.unmapped(tag))
        )

    def unmapped(self, *others: int) -> list[Node]:
        """The tags of gold words, and these others, that have no code to be written."""
        used = self._project.tags.filter(count__gt=0).values_list("pk", flat=True)
        tags = (self._tree.nodes.keys() & {*used, *others}) - self.keys()
        nodes = {self._tree.resolve(tag): self._tree.node(tag) for tag in tags}
        return sorted(nodes.values(), key=lambda node: node.code)

    def _universal_of(self, tag: int) -> Universal:
        """A tag without its own takes that of a tag above it, and a compound its first part's."""
        own = self._given[tag]
        parts = self._tree.node(tag).parts
        others = (
            self._given[above].upos for above in self._tree.lineage(parts[0] if parts else tag)
        )
        return own._replace(upos=own.upos or next(filter(None, others), ""))


def coarse_words(project: Project) -> dict[int, int]:
    """By level, the gold words whose tag stops short of it. It reads only the tags' counts."""
    tree = TagTree.of(project)
    used = project.tags.filter(count__gt=0, staged=False).values_list("pk", "count")
    counts = {
        level: sum(n for tag, n in used if tag in tree.nodes and is_coarse(tree, tag, level))
        for level in range(2, len(tree.levels) + 1)
    }
    return {level: count for level, count in counts.items() if count}
