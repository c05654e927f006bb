"""What a client sends to change tags."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field

MAX_COMMENT_LENGTH = 2000
MAX_EDITS = 5000

Id = Annotated[int, Field(gt=0, lt=1 << 63)]
# Negative for a word that the client foresaw and the server refused to make.
TokenId = Annotated[int, Field(gt=-(1 << 63), lt=1 << 63)]
# A tag's id, or the ids of a compound's parts with `+` between them.
TagKey = Annotated[str, Field(pattern=r"^[0-9]{1,18}(\+[0-9]{1,18}){0,9}$")]


class Edit(BaseModel, frozen=True):
    """With no tag, the word is deferred if `defer` is set, and otherwise cleared."""

    token: TokenId
    tag: TagKey | None = None
    defer: bool = False
    comment: str = Field(default="", max_length=MAX_COMMENT_LENGTH, pattern=r"^[^\x00]*$")
    shown: TagKey | None = None
    # What the client saw: this version, or the result of one of its own writes since.
    version: int
    after: tuple[UUID, ...] = ()
    # The layer that the word was shown in. None: the one that `working_layers` gives.
    layer: Literal[0, 1, 2] | None = None


class Recut(BaseModel, frozen=True):
    """A change to the text at a word. `form` is the word as the client saw it."""

    do: Literal["split", "merge", "mend", "break", "join", "unusable", "usable"]
    token: TokenId
    form: str
    # For split: code points into the form.
    cuts: tuple[int, ...] = Field(default=(), max_length=200)
    # For mend.
    new_form: str = ""


class Write(BaseModel, frozen=True):
    """One action: some edits, a re-cutting, or the undoing of an earlier write."""

    id: UUID
    edits: tuple[Edit, ...] = Field(default=(), max_length=MAX_EDITS)
    recut: Recut | None = None
    undoes: UUID | None = None
    in_bulk: bool = False
    # Seconds between the key press and the sending, which a poor connection can make long.
    waited: int = Field(default=0, ge=0, lt=1 << 31)
