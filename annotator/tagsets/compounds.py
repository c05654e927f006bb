"""What holds of a tag through its parts. A tag that is no compound is its own one part."""

from annotator.tagsets.tree import TagTree


def basic_parts(tree: TagTree, tag: int) -> list[int]:
    """In order, after any merges. None of them is a compound."""
    node = tree.node(tag)
    return [basic for part in node.parts for basic in basic_parts(tree, part)] or [node.id]


def coarse_part(tree: TagTree, tag: int) -> int | None:
    """The first part that has finer tags at the working level, and so queues the tag's words."""
    parts = basic_parts(tree, tag)
    return next((part for part in parts if tree.is_underspecified(part, tree.working_level)), None)


def is_coarse(tree: TagTree, tag: int, level: int) -> bool:
    """Whether it, or any part of it, stops short of the level. Such gold is not scored there."""
    return any(tree.is_underspecified(part, level) for part in basic_parts(tree, tag))
