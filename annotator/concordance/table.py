"""All that a search finds, as the rows of a spreadsheet."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from annotator.concordance.expressions import listed
from annotator.concordance.lines import CONTEXT_WORDS
from annotator.concordance.search import Search
from annotator.corpus.contexts import contexts_of
from annotator.corpus.models import Token
from annotator.tagsets.tree import TagTree


def table_of(search: Search) -> Iterator[Sequence[str]]:
    """Every match, with its gold tag. Only some are in memory at a time."""
    yield _("Document"), _("Sentence"), _("Before"), _("Word"), _("After"), _("Tag")
    for tokens in search.find_all():
        rows = Token.objects.filter(pk__in=listed(tokens))
        fields = ("pk", "sentence__document__title", "sentence__number", "gold")
        cited = {row[0]: row[1:] for row in rows.values_list(*fields)}
        # Read last, since a long download may meet a tag that was made after it began.
        tree = TagTree.of(search.member.project)
        for token, context in contexts_of(tokens, CONTEXT_WORDS).items():
            title, number, gold = cited[token]
            yield title, str(number), *context, tree.code(gold) if gold else ""
