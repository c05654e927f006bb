"""The review queue: gold words whose tag, or a part of it, has finer ones at the working level.

A split and a deeper working level both fill it. It is not stored: a word leaves it by getting a
finer tag, and comes back if that is undone.
"""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotator.corpus.annotating import version_of
from annotator.corpus.models import Token, Usage
from annotator.corpus.reading import Latest, latest
from annotator.corpus.visibility import visible_tokens
from annotator.errors import Refusal
from annotator.projects.models import Member, Project
from annotator.rounds.layers import working_layers
from annotator.tagsets.compounds import basic_parts, coarse_part
from annotator.tagsets.models import Tag
from annotator.tagsets.tree import Node, TagTree
from annotator.tagsets.uses import Uses
from annotator.workflow.saving import save_write
from annotator.workflow.writes import Edit, Write

# Other people's saves wait while so many are written.
USES_AT_ONCE = 250


class Finer(NamedTuple):
    # The tag that takes the place of the coarse one, or of a compound's coarse part.
    tag: int
    # The rest are of the whole. As in an Edit, the key may name a compound that has yet to be made.
    key: str
    code: str
    name: str


class WaitingType(NamedTuple):
    words: int
    word_type: int
    key: str


class Queue:
    """That of one tag."""

    def __init__(self, member: Member, tag: int) -> None:
        self.member = member
        self.tree = tree = TagTree.of(member.project)
        coarse = coarse_part(tree, tag) if tag in tree.nodes else None
        if not coarse:
            raise Refusal(_("That tag has no finer tags at the working level."))
        self.tag = tree.node(tag)
        # By id, the gold words of each of the project's tags that has any.
        self.counts = dict(
            member.project.tags.filter(count__gt=0, staged=False).values_list("pk", "count")
        )
        self.ids = [alias for alias in tree.aliases(tag) if alias in self.counts]
        self.words = sum(self.counts[alias] for alias in self.ids)
        self.choices = [
            self._finer(coarse, node.id)
            for node, _depth in tree.walk(coarse)
            if node.level <= tree.working_level and not (node.retired or coarse_part(tree, node.id))
        ]

    def tokens(self) -> QuerySet[Token]:
        """Those that this person may change: only a lead rules on a doubly tagged sentence."""
        tokens = visible_tokens(self.member.project)
        return tokens if self.member.is_lead else tokens.filter(sentence__double=False)

    def next_tokens(self, after: int, count: int, word_type: int | None) -> list[tuple[int, int]]:
        """With their sentences. A query for each id can read them off an index, in order."""
        tokens = self.tokens().filter(pk__gt=after).order_by("pk").values_list("pk", "sentence")
        if word_type:
            tokens = tokens.filter(word_type=word_type)
        return sorted(row for tag in self.ids for row in tokens.filter(gold=tag)[:count])[:count]

    def next_types(self, after: Sequence[int], count: int) -> list[WaitingType]:
        """Commonest first, from a key of `words` and `word_type` on."""
        usages = commonest_first().values_list("count", "word_type", "word_type__key")
        if after:
            words, word_type = after
            usages = usages.filter(
                Q(count__lt=words) | Q(word_type__lt=word_type), count__lte=words
            )
        rows = [WaitingType(*row) for tag in self.ids for row in usages.filter(tag=tag)[:count]]
        return sorted(rows, reverse=True)[:count]

    def _finer(self, coarse: int, finer: int) -> Finer:
        tree, parts = self.tree, basic_parts(self.tree, self.tag.id)
        parts[parts.index(coarse)] = finer
        code = tree.separator.join(map(tree.code, parts))
        key = tree.by_code.get(code) or "+".join(map(str, parts))
        return Finer(finer, str(key), code, " + ".join(tree.nodes[part].name for part in parts))


@transaction.atomic
def refine_word_type(member: Member, tag: int, word_type: int, code: str, key: UUID) -> None:
    """Give the finer tag with this code to the word's next waiting uses, as one write.

    Uses that someone has refined already are not waiting, and so are left alone.
    """
    member.project.lock()
    queue = Queue(member, tag)
    finer = next((choice for choice in queue.choices if choice.code == code), None)
    if not finer:
        raise Refusal(_("That tag is no longer among the choices. Reload the page."))
    tokens = dict(queue.next_tokens(0, USES_AT_ONCE, word_type))
    layers = working_layers(member, {*tokens.values()})
    current: dict[int, Latest] = {}
    for layer in {*layers.values()}:
        current |= latest([token for token in tokens if layers[tokens[token]] == layer], layer)
    edits = [Edit(token=pk, tag=finer.key, version=version_of(current.get(pk))) for pk in tokens]
    if edits:
        save_write(member, Write(id=key, edits=tuple(edits), in_bulk=True))


def waiting_tags(project: Project) -> list[tuple[Node, int]]:
    """Each tag that has a queue, with its number of words. It reads only the tags' counts."""
    tree, used = TagTree.of(project), Tag.objects.filter(project=project, count__gt=0)
    return [(tree.nodes[pk], n) for pk, n in Uses(tree, used.only("count")).waiting().items()]


def commonest_first() -> QuerySet[Usage]:
    return Usage.objects.filter(count__gt=0).order_by("-count", "-word_type")
