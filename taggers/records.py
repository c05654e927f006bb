"""What goes into a tagger and what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Sentence(NamedTuple):
    """Words as they were written. A tag of None is undecided; no tags at all means the same."""

    forms: Sequence[str]
    tags: Sequence[str | None] | None = None
    vectors: "NDArray[np.float16] | None" = None


class Ranked(NamedTuple):
    """One word's likeliest tags, best first."""

    tags: Sequence[str]
    probabilities: Sequence[float]


@dataclass(frozen=True)
class Resources:
    """What a project knows besides its gold. Tags are opaque strings: the site passes ids."""

    parents: Mapping[str, str] = field(default_factory=dict)
    # Tags above the working level: each stands for any of its descendants.
    underspecified: frozenset[str] = frozenset()
    compound_parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    open_classes: frozenset[str] = frozenset()
    lexicon: Mapping[str, Sequence[str]] = field(default_factory=dict)
    untagged: Sequence[Sequence[str]] = ()
    # The name of the encoder that made the sentences' vectors. Without one they are not used.
    encoder: str | None = None
    # The language's affixes, each with its kind: prefix, infix or suffix.
    affixes: Sequence[tuple[str, str]] = ()
    # The tags of common nouns, as far as the tag set says which they are.
    nouns: frozenset[str] = frozenset()


NO_RESOURCES = Resources()
