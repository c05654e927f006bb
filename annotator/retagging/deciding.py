"""One decision for all the uses of a word, made and taken back in parts.

Each part is a short request and a write of its own, so nobody's save waits for a common word. The
page holds how far it has got, and sends the next part by itself.
"""

from typing import NamedTuple, Self
from uuid import UUID, uuid4, uuid5

from annotator.corpus.reading import annotations_by
from annotator.projects.models import Member
from annotator.retagging.refining import Queue, refine_word_type
from annotator.workflow.saving import save_write
from annotator.workflow.writes import Write


class Deciding(NamedTuple):
    # The parts' writes take their ids from this, so a part that is sent twice is applied once.
    write: UUID
    finer: str = ""
    # The parts that stand, and the uses that they changed.
    parts: int = 0
    applied: int = 0
    # The uses that an undo has left alone, because someone had changed them since.
    kept: int = 0
    # What the page is to send next: `apply`, `undo` or nothing.
    step: str = ""

    def apply_part(self, member: Member, tag: int, word_type: int) -> Self:
        """Tells what was saved, which for a part that is sent again is what was first sent."""
        key = self._key(self.parts)
        refine_word_type(member, tag, word_type, self.finer, key)
        if not (tags := _saved_tags(member, key)):
            return self._replace(step="")
        queue = Queue(member, tag)
        return self._replace(
            finer=queue.tree.code(tags[0]),
            parts=self.parts + 1,
            applied=self.applied + len(tags),
            kept=0,
            step="apply" if queue.next_tokens(0, 1, word_type) else "",
        )

    def undo_part(self, member: Member) -> Self:
        parts = self.parts - 1
        key = self._key(parts)
        undone = save_write(member, Write(id=uuid5(key, "undo"), undoes=key))
        return self._replace(
            write=self.write if parts else uuid4(),
            parts=parts,
            applied=self.applied - len(_saved_tags(member, key)),
            kept=self.kept + len(undone.conflicts),
            step="undo" if parts else "",
        )

    def _key(self, part: int) -> UUID:
        return uuid5(self.write, str(part))


def _saved_tags(member: Member, key: UUID) -> list[int]:
    return [tag for (tag,) in annotations_by(member.project.actions.filter(key=key), "tag")]
