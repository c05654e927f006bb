"""Which of the ids that annotations hold a search for one tag stands for."""

from annotator.tagsets.tree import TagTree


def covered_by(tree: TagTree, tag: int) -> list[int]:
    """The tag, those below it, those merged into any of them, and compounds with such a part."""
    wanted = tree.resolve(tag)
    return [
        other
        for other in tree.nodes
        if any(wanted in tree.lineage(part) for part in (other, *tree.node(other).parts))
    ]


def same_at_level(tree: TagTree, tag: int, level: int) -> list[int]:
    code = tree.code(tag, level)
    return [other for other in tree.nodes if tree.code(other, level) == code]
