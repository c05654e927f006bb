"""A few uses in context, for each tag of the booklet or each word of a queue."""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotator.corpus.contexts import Context, contexts_of
from annotator.corpus.models import Token
from annotator.retagging.first_rows import first_rows

EXAMPLES = 2
CONTEXT_WORDS = 4


def examples(tokens: QuerySet[Token], field: str, ids: Iterable[int]) -> dict[int, list[Context]]:
    """For each id, the last of the tokens that have it in this field."""
    found = first_rows(tokens.order_by("-pk").values_list("pk", "sentence"), field, ids, EXAMPLES)
    contexts = contexts_of(dict(row for rows in found.values() for row in rows), CONTEXT_WORDS)
    return {
        pk: [contexts[token] for token, _sentence in rows if token in contexts]
        for pk, rows in found.items()
    }
