"""Words with the words round them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.corpus.reading import tokens_of


class Context(NamedTuple):
    before: str
    form: str
    after: str


def context_at(forms: Sequence[str], at: int, width: int) -> Context:
    """With up to `width` words on either side."""
    before, after = forms[max(0, at - width) : at], forms[at + 1 : at + 1 + width]
    return Context(" ".join(before), forms[at], " ".join(after))


def contexts_of(tokens: Mapping[int, int], width: int) -> dict[int, Context]:
    """For tokens, each with its sentence. One that has just been re-cut is left out."""
    found: dict[int, Context] = {}
    for words in tokens_of({*tokens.values()}, "id", "form").values():
        ids, forms = zip(*words, strict=True)
        found |= {pk: context_at(forms, at, width) for at, pk in enumerate(ids) if pk in tokens}
    return {token: found[token] for token in tokens if token in found}
