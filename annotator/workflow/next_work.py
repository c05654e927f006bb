"""Finding a person something to do."""

from collections.abc import Collection

from django.db import transaction

from annotator.corpus.models import Sentence
from annotator.database.bulk import chunks
from annotator.projects.models import Member
from annotator.rounds.doubts import doubts_in, draw_audit
from annotator.rounds.models import Portion
from annotator.rounds.portions import claim_portion, may_have_work
from annotator.workflow.consequences import after_tagging


def next_work(member: Member, *, besides: Collection[int] = ()) -> Portion | None:
    """As `claim_portion`, but a doubt-first portion with nothing left to check is finished."""
    # Between rounds everyone keeps asking, and would queue for the lock with the round's opening.
    if not may_have_work(member, besides=besides):
        return None
    with transaction.atomic():
        while portion := claim_portion(member, besides=besides):
            if not portion.round.doubt_first or portion.sent_back or _has_doubts(portion):
                return portion
            _leave_to_the_machine(member, portion)
            besides = [*besides, portion.pk]
    return None


def _has_doubts(portion: Portion) -> bool:
    doubts = doubts_in(portion)
    if not doubts.to_check and not doubts.auditing:
        draw_audit(portion)
        doubts = doubts_in(portion)
    return bool(doubts.to_check)


def _leave_to_the_machine(member: Member, portion: Portion) -> None:
    sentences = list(portion.places.filter(finished=False).values_list("sentence", flat=True))
    for chunk in chunks(sentences):
        Sentence.objects.filter(pk__in=chunk).update(machine_tagged=True)
    summary = f"Left the rest of portion {portion.number} of round {portion.round.number} unread."
    member.project.actions.create(user=member.user, kind="portion", details={"summary": summary})
    after_tagging(member.project, sentences)
