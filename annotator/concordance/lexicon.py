"""The word types, with their counts by tag."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from annotator.concordance.expressions import few
from annotator.concordance.forms import LexiconForm
from annotator.corpus.models import Usage, WordType
from annotator.corpus.visibility import visible_tokens

_AT_ONCE = 500


class Use(NamedTuple):
    tag: int
    code: str
    words: int


class Entry(NamedTuple):
    id: int
    # As one of its uses is written. Its key lacks the capitals and joiners that readers expect.
    form: str
    words: int
    # Commonest first.
    uses: list[Use]

    @property
    def without_gold(self) -> int:
        return self.words - sum(use.words for use in self.uses)


def entries(asked: LexiconForm, after: int | None, most: int) -> list[Entry]:
    """Those that follow the word type `after`."""
    ids: list[int] = []
    for part in _in_order(asked, after):
        ids += part.values_list("pk", flat=True)[: most - len(ids)]
    uses = visible_tokens(asked.project, sealed_too=True).filter(word_type=OuterRef("pk"))
    form = Subquery(uses.order_by("gold_id", "id").values("form")[:1])
    found = WordType.objects.filter(pk__in=ids).values_list("pk", form, "key", "count")
    tags: dict[int, Counter[int]] = defaultdict(Counter)
    usages = Usage.objects.filter(word_type__in=ids, count__gt=0).order_by("word_type", "tag")
    for word_type, tag, words in usages.values_list("word_type", "tag", "count"):
        tags[word_type][asked.tree.resolve(tag)] += words
    made = {}
    for pk, written, key, words in found:
        by_tag = [Use(tag, asked.tree.code(tag), n) for tag, n in tags[pk].most_common()]
        made[pk] = Entry(pk, written or key, words, by_tag)
    return [made[pk] for pk in ids]


def table_of(asked: LexiconForm) -> Iterator[Sequence[str]]:
    """A row for each word and tag, and one with no tag for the word's uses that have no gold."""
    yield _("Word"), _("Tag"), _("Count")
    after = None
    while some := entries(asked, after, _AT_ONCE):
        for entry in some:
            yield from ((entry.form, use.code, str(use.words)) for use in entry.uses)
            if entry.without_gold:
                yield entry.form, "", str(entry.without_gold)
        after = some[-1].id


def _in_order(asked: LexiconForm, after: int | None) -> list[QuerySet[WordType]]:
    """One range of an index, or two that follow each other."""
    every = asked.project.word_types.all()
    types = every if (some := asked.types()) is None else some
    types = types.filter(count__gt=0)
    if tags := asked.tags():
        usages = Usage.objects.filter(tag__in=tags, count__gt=0)
        # The words of a common tag are soon met in the list. A rare one's would take all of it.
        if rare := few(usages.values_list("word_type", flat=True)):
            types = types.filter(pk__in=rare)
        else:
            types = types.filter(Exists(usages.filter(word_type=OuterRef("pk"))))
    last = every.filter(pk=after).first() if after else None
    if asked.cleaned_data["order"] == "spelling":
        return [(types.filter(key__gt=last.key) if last else types).order_by("key")]
    types = types.order_by("-count", "pk")
    if not last:
        return [types]
    return [types.filter(count=last.count, pk__gt=last.pk), types.filter(count__lt=last.count)]
