"""A project's tags in memory: merges, ancestry and levels."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

from django.db import connection

from annotator.projects.models import Project
from annotator.tagsets.models import Tag, TagSet


class Node(NamedTuple):
    id: int
    code: str
    name: str = ""
    parent_id: int | None = None
    level: int = 1
    parts: Sequence[int] = ()
    merged_into_id: int | None = None
    retired: bool = False
    open_class: bool = False
    factors: Sequence[Sequence[str]] = ()
    removed: bool = False


class TagTree:
    """Shared, so never changed. Methods take any id of an annotation's tag, even a merged one."""

    def __init__(
        self, nodes: Iterable[Node], levels: Sequence[str], working_level: int, separator: str
    ) -> None:
        self.nodes = {node.id: node for node in nodes}
        self.levels = levels
        self.working_level = working_level
        self.separator = separator
        self.by_code = {
            n.code: n.id for n in self.nodes.values() if not (n.merged_into_id or n.removed)
        }
        self.children: dict[int | None, list[Node]] = {tag: [] for tag in (None, *self.nodes)}
        for tag in self.by_code.values():
            self.children[self.parent(tag)].append(self.nodes[tag])

    @staticmethod
    def of(project: Project) -> "TagTree":
        """Nearly every request asks for it, so it is built only when its rows have changed."""
        with connection.cursor() as cursor:
            cursor.execute(_ROWS, [project.pk])
            return _built(tuple(cursor.fetchall()))

    def snapshot(self) -> dict[str, Any]:
        return {
            "nodes": [node._asdict() for node in self.nodes.values()],
            "levels": self.levels,
            "working_level": self.working_level,
            "separator": self.separator,
        }

    @classmethod
    def from_snapshot(cls, snapshot: dict[str, Any]) -> Self:
        return cls(**{**snapshot, "nodes": [Node(**node) for node in snapshot["nodes"]]})

    def resolve(self, tag: int) -> int:
        """The tag that this one stands for, after any merges."""
        while target := self.nodes[tag].merged_into_id:
            tag = target
        return tag

    def aliases(self, tag: int) -> list[int]:
        """Every id that stands for this tag: its own, and those of the tags merged into it."""
        target = self.resolve(tag)
        return [other for other in self.nodes if self.resolve(other) == target]

    def node(self, tag: int) -> Node:
        return self.nodes[self.resolve(tag)]

    def parent(self, tag: int) -> int | None:
        parent = self.node(tag).parent_id
        return parent and self.resolve(parent)

    def lineage(self, tag: int) -> Iterator[int]:
        """The tag, its parent, and so on up."""
        step: int | None = self.resolve(tag)
        while step:
            yield step
            step = self.parent(step)

    def at_level(self, tag: int, level: int) -> int:
        for step in self.lineage(tag):
            if self.nodes[step].level <= level:
                break
        return step

    def code(self, tag: int, level: int | None = None) -> str:
        """The tag's code, or that of the tag that stands for it at a level."""
        node = self.node(tag if level is None else self.at_level(tag, level))
        if node.parts:
            return self.separator.join(self.code(part, level) for part in node.parts)
        return node.code

    def is_underspecified(self, tag: int, level: int) -> bool:
        below = self.children.get(self.resolve(tag), ())
        return any(child.level <= level and not child.retired for child in below)

    def agreed(self, one: int, other: int) -> int | None:
        """What two decisions have in common if one refines or equals the other, else None."""
        if self.resolve(one) in self.lineage(other):
            return one
        return other if self.resolve(other) in self.lineage(one) else None

    def parts_of(self, code: str) -> list[int]:
        """The tags that a code names: itself, the parts of a compound, or none at all."""
        if code in self.by_code:
            return [self.by_code[code]]
        pieces = code.split(self.separator) if self.separator else [code]
        known = all(piece in self.by_code for piece in pieces)
        return [self.by_code[piece] for piece in pieces] if known else []

    def walk(self, parent: int | None = None, depth: int = 0) -> Iterator[tuple[Node, int]]:
        """Each tag that has not been merged away, in the tree's order, with its depth."""
        for node in self.children.get(parent, ()):
            yield node, depth
            yield from self.walk(node.id, depth + 1)


_JSON_FIELDS = ("parts", "factors")
_COLUMNS = [f"CAST({name} AS text)" if name in _JSON_FIELDS else name for name in Node._fields]
_ROWS = f"""
    SELECT CAST(levels AS text), working_level, separator, {", ".join(_COLUMNS)}
    FROM {TagSet._meta.db_table} AS tagset LEFT JOIN {Tag._meta.db_table} AS tag
    ON tag.project_id = tagset.project_id AND NOT staged
    WHERE tagset.project_id = %s ORDER BY position, id
"""


@lru_cache(maxsize=16)
def _built(rows: tuple[tuple[Any, ...], ...]) -> TagTree:
    levels, working_level, separator = rows[0][:3]
    nodes = [
        node._replace(**{field: json.loads(getattr(node, field)) for field in _JSON_FIELDS})
        for node in (Node._make(row[3:]) for row in rows)
        if node.id
    ]
    return TagTree(nodes, json.loads(levels), working_level, separator)
