"""The review queue's pages: by word, and in context in the grid."""

from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import Any, NamedTuple
from uuid import uuid4

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.concordance.markup import options
from annotator.corpus.contexts import Context
from annotator.database.moment import one_moment
from annotator.errors import Refusal
from annotator.grid.palette import palette
from annotator.grid.requests import ids_in
from annotator.grid.rows import DOUBT_BELOW, Row, Word, rows_for
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.retagging.deciding import Deciding
from annotator.retagging.examples import examples
from annotator.retagging.refining import Finer, Queue, WaitingType, waiting_tags
from annotator.retagging.suggesting import Ranking, rank_tokens, rank_types

WORDS_A_PAGE = 40
TYPES_A_PAGE = 20
RANKS_SHOWN = 5


class TypeRow(NamedTuple):
    waiting: WaitingType
    contexts: list[Context]
    options: SafeString
    percent: float | None
    deciding: Deciding


class Decision(forms.Form):
    word_type = forms.IntegerField(min_value=1, max_value=10**18)
    finer = forms.CharField(strip=False)
    write = forms.UUIDField()
    parts = forms.IntegerField(min_value=0, required=False)
    applied = forms.IntegerField(min_value=0, required=False)
    kept = forms.IntegerField(min_value=0, required=False)
    step = forms.ChoiceField(choices=[("apply", ""), ("undo", "")], required=False)


@for_role(Role.ANNOTATOR)
def in_context(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    queue = Queue(member, pk)
    after, word_type = (next(iter(ids_in(request.GET.getlist(n))), 0) for n in ("after", "word"))
    tokens = queue.next_tokens(after, WORDS_A_PAGE + 1, word_type)
    more = len(tokens) > WORDS_A_PAGE
    if more:
        # The last sentence may have further words that wait, so it begins the next page.
        tokens = [*takewhile(lambda token: token[1] != tokens[-1][1], tokens)] or tokens
    sentences = dict.fromkeys(sentence for _token, sentence in tokens)
    context = {
        "queue": queue,
        "rows": _asking(queue, sentences),
        "after": tokens[-1][0] if more else None,
        "editable": True,
        "palette": palette(member.project),
    }
    return render(request, "retagging/in_context.html", context)


@for_role(Role.ANNOTATOR)
def suggestions(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """As the grid's own. The model is fitted here, so there is never more to wait for."""
    rows = _asking(Queue(member, pk), set(ids_in(request.GET.getlist("sentence"))))
    words = [word._asdict() for row in rows for word in row.words]
    return JsonResponse({"words": words})


@for_role(Role.ANNOTATOR)
def by_word(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    queue = Queue(member, pk)
    after = ids_in(request.GET.get("after", "").split("-"))
    found = queue.next_types(after if len(after) == 2 else (), TYPES_A_PAGE + 1)
    # A word has a row of counts for each tag that was merged into this one.
    types: dict[int, WaitingType] = {}
    for row in found[:TYPES_A_PAGE]:
        words = types[row.word_type].words if row.word_type in types else 0
        types[row.word_type] = row._replace(words=row.words + words)
    last = found[TYPES_A_PAGE - 1] if found[TYPES_A_PAGE:] else None
    context = {
        "queue": queue,
        "rows": _type_rows(queue, types),
        "after": last and f"{last.words}-{last.word_type}",
    }
    return render(request, "retagging/by_word.html", context)


@for_role(Role.ANNOTATOR)
@require_POST
def decide(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """Applies or takes back one part of a decision, and answers with the row's buttons."""
    form = Decision(request.POST)
    if not form.is_valid():
        raise BadRequest
    word_type = form.cleaned_data.pop("word_type")
    deciding = Deciding(**{name: value for name, value in form.cleaned_data.items() if value})
    context: dict[str, Any] = {}
    try:
        if deciding.step == "undo":
            deciding = deciding.undo_part(member)
        else:
            deciding = deciding.apply_part(member, pk, word_type)
            context["none"] = not deciding.parts
    except Refusal as refusal:
        deciding, context["error"] = deciding._replace(step=""), str(refusal)
    words = sum(words for tag, words in waiting_tags(member.project) if tag.id == pk)
    context |= {"deciding": deciding, "words": words}
    return render(request, "retagging/by_word.html#answer", context)


def _type_rows(queue: Queue, types: Mapping[int, WaitingType]) -> list[TypeRow]:
    rankings = rank_types(queue, {pk: waiting.key for pk, waiting in types.items()})
    contexts: dict[int, list[Context]] = {pk: [] for pk in types}
    for tag in queue.ids:
        lacking = [pk for pk in types if not contexts[pk]]
        contexts |= examples(queue.tokens().filter(gold=tag), "word_type", lacking)
    rows = []
    for pk, ranking in rankings.items():
        percent = 100 * ranking[0][1] if ranking else None
        labels = _options(queue, ranking)
        rows.append(TypeRow(types[pk], contexts[pk], labels, percent, Deciding(uuid4())))
    return rows


def _options(queue: Queue, ranking: Ranking) -> SafeString:
    """A long list keeps the tag set's order, after the likeliest few."""
    every = {finer.code: _label(queue, finer) for finer in queue.choices}
    likeliest = {finer.code: every[finer.code] for finer, _share in ranking[:RANKS_SHOWN]}
    if len(likeliest) in (0, len(every)):
        return options(likeliest or every)
    groups = '<optgroup label="{}">{}</optgroup><optgroup label="{}">{}</optgroup>'
    return format_html(groups, _("Likeliest"), options(likeliest), _("All"), options(every))


def _label(queue: Queue, finer: Finer) -> str:
    """An inflection goes by what it adds to the coarse tag, such as “plural, dative”."""
    added = finer.name.removeprefix(f"{queue.tag.name or queue.tag.code}, ")
    return added if added != finer.name else " · ".join(filter(None, (finer.code, finer.name)))


@one_moment()
def _asking(queue: Queue, sentences: Collection[int]) -> list[Row]:
    rankings = rank_tokens(queue, sentences)
    return [
        row._replace(
            words=[
                _question(word, rankings[word.token]) if word.token in rankings else word
                for word in row.words
            ]
        )
        for row in rows_for(queue.member, sentences)
    ]


def _question(word: Word, ranking: Ranking) -> Word:
    """With nothing to go on it is blank, so that Enter cannot confirm a mere guess."""
    if not ranking:
        return word._replace(state="blank", tag="", code="", ranked="", marks="coarse")
    best, share = ranking[0]
    return word._replace(
        state="suggested",
        tag=best.key,
        code=best.code,
        ranked=" ".join(f"{tag.key}:{share * 100:.0f}" for tag, share in ranking[:RANKS_SHOWN]),
        marks="coarse doubtful" if share < DOUBT_BELOW else "coarse",
    )
