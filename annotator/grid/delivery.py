"""Receiving what an outbox sends, and answering with how the words now stand."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any

from django.core.exceptions import BadRequest
from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, ValidationError

from annotator.accounts.models import User
from annotator.corpus.models import Layer, Sentence, TextChange, Token
from annotator.corpus.reading import annotations_by
from annotator.corpus.standing import Standing
from annotator.database.compiled import compiled
from annotator.errors import Refusal
from annotator.grid.requests import MAX_IDS
from annotator.grid.rows import Row, rows_for
from annotator.projects.access import for_role
from annotator.projects.models import Member, Project, Role
from annotator.rounds.portions import unfinished_portions
from annotator.workflow.saving import Saved, save_write
from annotator.workflow.writes import Id, Write

logger = logging.getLogger(__name__)
Rows = Callable[[Member, Collection[int], Layer | None], list[Row]]


class Delivery(BaseModel):
    """Writes are checked one by one, so that a bad one holds up no other."""

    user: int
    writes: list[dict[str, Any]] = Field(max_length=50)
    # Those that the person is working on, so that they can be told of any that is no longer theirs.
    portions: list[Id] = Field([], max_length=MAX_IDS)


@for_role(Role.ANNOTATOR)
@require_POST
def save(request: HttpRequest, member: Member) -> HttpResponse:
    return deliver(request, member)


def deliver(
    request: HttpRequest,
    member: Member,
    apply: Callable[[Member, Write], Saved] = save_write,
    rows: Rows = rows_for,
) -> HttpResponse:
    """A page that asks its own questions applies and shows the answers in its own way."""
    try:
        delivery = Delivery.model_validate(json.loads(request.body))
    except ValueError as error:
        raise BadRequest from error
    if delivery.user != member.user_id:
        # Someone else has signed in on this browser. The edits wait for the person who made them.
        return HttpResponse(status=401)
    results, writes = [], []
    standing: dict[int, Standing] = {}
    for sent in delivery.writes:
        try:
            writes.append(Write.model_validate(sent))
            saved = apply(member, writes[-1])
            outcome: dict[str, object] = {"conflicts": saved.conflicts, "lost": saved.lost}
            if writes[-1].recut:
                outcome["made"] = _made_by(member, writes[-1])
            # Any other kind of write may have changed what the earlier ones left.
            standing = {**standing, **saved.standing} if saved.standing else {}
        except ValidationError:
            outcome = {"refused": _("This change arrived damaged.")}
        except Refusal as refusal:
            outcome = {"refused": str(refusal)}
        except (OperationalError, InterfaceError):
            # The database is busy or away, and the outbox will try again.
            raise
        except Exception:
            # Failing the request would keep every later write waiting behind this one for good.
            logger.exception("A write could not be applied")
            outcome = {"refused": _("Something went wrong on the server.")}
        results.append({"id": sent.get("id"), **outcome})
    return JsonResponse(
        {
            "results": results,
            "words": _words(member, writes, standing, rows),
            "sentences": _recut_sentences(member, writes, rows),
            "gone": _no_longer_held(member, delivery.portions),
        }
    )


def _no_longer_held(member: Member, portions: list[int]) -> list[int]:
    return list(set(portions) - {pk for (pk,) in _held(member.project, member.user)})


@compiled
def _held(project: Project, user: User) -> QuerySet[Any, Any]:
    return unfinished_portions(project).filter(assignee=user).values_list("pk")


def _words(
    member: Member, writes: list[Write], standing: Mapping[int, Standing], rows: Rows
) -> list[dict[str, Any]]:
    decided = {token: word for token, word in standing.items() if word.state}
    words = [{"token": token, **word._asdict()} for token, word in decided.items()]
    tokens: dict[int | None, set[int]] = defaultdict(set)
    for edit in (edit for write in writes for edit in write.edits):
        tokens[edit.layer].add(edit.token)
    if undone := [write.undoes for write in writes if write.undoes]:
        actions = member.project.actions.filter(key__in=undone)
        for undone_in, token in annotations_by(actions, "layer", "token"):
            tokens[undone_in].add(token)
    for layer, written in tokens.items():
        wanted = written - decided.keys()
        if not wanted:
            continue
        sentences = set(Token.objects.filter(pk__in=wanted).values_list("sentence", flat=True))
        shown = rows(member, sentences, None if layer is None else Layer(layer))
        words += [word._asdict() for row in shown for word in row.words if word.token in wanted]
    return words


def _made_by(member: Member, write: Write) -> list[dict[str, Any]]:
    """The new words, in order, for the client to put in place of those that it foresaw."""
    log = TextChange.objects.filter(action__project=member.project, action__key=write.id)
    made = [c for c in log.exclude(token=None) if c.before["retired"] and not c.after["retired"]]
    made.sort(key=lambda change: change.after["position"])
    return [{"token": change.token_id, "form": change.after["form"]} for change in made]


def _recut_sentences(member: Member, writes: list[Write], rows: Rows) -> list[dict[str, Any]]:
    """In the text's order. One that has been joined to another has no markup."""
    keys = [write.id for write in writes if not write.edits]
    if not keys:
        return []
    log = TextChange.objects.filter(action__project=member.project, action__key__in=keys)
    # Where a fix was refused, the page must take back what it has shown.
    asked = Token.objects.filter(pk__in=[write.recut.token for write in writes if write.recut])
    named = {pk for each in (log, asked) for pk in each.values_list("sentence", flat=True) if pk}
    changed = Sentence.objects.filter(pk__in=named, project=member.project)
    ids = list(changed.order_by("document", "position").values_list("pk", flat=True))
    context = {"project": member.project, "editable": True}
    markup = {
        row.id: render_to_string("grid/sentence.html", {**context, "row": row})
        for row in rows(member, ids, None)
    }
    return [{"id": pk, "markup": markup.get(pk, "")} for pk in ids]
