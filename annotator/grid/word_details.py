"""What the side panel tells of one word: how it was tagged before, and its history."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet

from annotator.corpus.contexts import Context, contexts_of
from annotator.corpus.models import Action, Annotation, Token, Usage
from annotator.corpus.visibility import visible_tokens
from annotator.projects.models import Member
from annotator.rounds.layers import working_layers
from annotator.tagsets.tree import TagTree

TAGS_WITH_CONTEXTS = 5
CONTEXTS = 2
CONTEXT_WORDS = 4
HISTORY = 20


class Use(NamedTuple):
    code: str
    times: int
    contexts: list[Context]


def earlier_uses(member: Member, token: Token, tree: TagTree) -> list[Use]:
    counts: dict[int, dict[int, int]] = defaultdict(dict)
    usages = Usage.objects.filter(word_type=token.word_type_id, count__gt=0)
    for tag, count in usages.values_list("tag", "count"):
        counts[tree.resolve(tag)][tag] = count
    others = (
        visible_tokens(member.project).filter(word_type=token.word_type_id).exclude(pk=token.pk)
    )
    ranked = sorted(counts.items(), key=lambda item: -sum(item[1].values()))
    return [
        Use(
            tree.code(tag),
            sum(merged.values()),
            contexts(others.filter(gold=next(iter(merged)))) if rank < TAGS_WITH_CONTEXTS else [],
        )
        for rank, (tag, merged) in enumerate(ranked)
    ]


def history(member: Member, token: Token) -> QuerySet[Annotation]:
    """Newest first. While a sentence is sealed, only the layer that the person works in."""
    tokens = [token.pk, *replaced_words(token).values_list("pk", flat=True)]
    annotations = Annotation.objects.filter(token__in=tokens)
    if token.sentence.sealed:
        own = working_layers(member, [token.sentence_id])
        annotations = annotations.filter(layer__in=own.values())
    return annotations.select_related("action__user", "token").order_by("-pk")[:HISTORY]


def earlier_forms(token: Token) -> list[tuple[Action, str]]:
    """What the word read before each mending, newest first."""
    changes = token.changes.select_related("action__user").order_by("-pk")[:HISTORY]
    return [(c.action, c.before["form"]) for c in changes if c.before["form"] != c.after["form"]]


def replaced_words(token: Token) -> QuerySet[Token]:
    """The words that were split or merged to make this one."""
    made = token.changes.filter(before__retired=True).values("action")[:1]
    return Token.objects.filter(changes__action__in=made, retired_by__isnull=False)


def contexts(tokens: QuerySet[Token]) -> list[Context]:
    found = dict(tokens.order_by("-pk").values_list("pk", "sentence")[:CONTEXTS])
    return list(contexts_of(found, CONTEXT_WORDS).values())
