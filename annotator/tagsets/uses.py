"""How many gold words each tag has, from the counts that are kept with every change."""

from collections import Counter
from collections.abc import Iterable

from annotator.tagsets.compounds import basic_parts, coarse_part
from annotator.tagsets.models import Tag
from annotator.tagsets.tree import TagTree


class Uses:
    def __init__(self, tree: TagTree, tags: Iterable[Tag]) -> None:
        self._tree = tree
        # With the words of the tags that were merged into it.
        self.own: Counter[int] = Counter()
        # With those of the tags below it too.
        self.total: Counter[int] = Counter()
        # Its own, and those of the compounds that it is a part of.
        self.with_compounds: Counter[int] = Counter()
        for tag in tags:
            if tag.count and tag.pk in tree.nodes:
                pk = tree.resolve(tag.pk)
                self.own[pk] += tag.count
                self.total.update(dict.fromkeys(tree.lineage(pk), tag.count))
                self.with_compounds.update(dict.fromkeys((pk, *basic_parts(tree, pk)), tag.count))

    def waiting(self) -> dict[int, int]:
        """The number of words in each tag's review queue, in the tree's order."""
        return {
            node.id: self.own[node.id]
            for node, _depth in self._tree.walk()
            if self.own[node.id] and coarse_part(self._tree, node.id)
        }
