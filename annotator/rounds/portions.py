"""Dealing a round out, so that several people work at once without meeting."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum

from annotator.accounts.models import User
from annotator.corpus.models import Layer, Sentence, Tally
from annotator.database.bulk import chunks, insert_rows
from annotator.projects.models import Member, Project, Role
from annotator.rounds.learning import request_learning
from annotator.rounds.models import SEED, Place, Portion, Round
from annotator.rounds.pool import Pooled, candidates, next_sentences

# About two screens, and a quarter of an hour's work.
PORTION_WORDS = 400
FEWEST_PORTIONS = 4
# How many portions that nobody holds yet have their suggestions kept fresh.
PORTIONS_AHEAD = 2


def portion_size(round_size: int) -> int:
    return max(1, min(PORTION_WORDS, round_size // FEWEST_PORTIONS))


def add_portion(round_: Round, sentences: Sequence[Pooled]) -> Portion:
    """Take the sentences from the pool. The caller holds the lock."""
    number = round_.portions.filter(layer=Layer.MAIN).count() + 1
    for chunk in chunks(sentence.id for sentence in sentences):
        Sentence.objects.filter(pk__in=chunk).update(pooled=False)
    return _create(round_, number, Layer.MAIN, sentences)


def add_twin(portion: Portion, sentences: Sequence[Pooled]) -> None:
    """Have a second person tag these sentences of a portion."""
    _create(portion.round, portion.number, Layer.SECOND, sentences)
    Sentence.objects.filter(pk__in=[s.id for s in sentences]).update(double=True, sealed=True)


def _create(round_: Round, number: int, layer: Layer, sentences: Sequence[Pooled]) -> Portion:
    words = sum(sentence.words for sentence in sentences)
    portion = round_.portions.create(number=number, layer=layer, words=words)
    insert_rows(Place, "portion_id sentence_id", [(portion.pk, s.id) for s in sentences])
    return portion


def sentences_of(portion: Portion) -> list[int]:
    order = ("sentence__document__position", "sentence__position")
    return list(portion.places.order_by(*order).values_list("sentence", flat=True))


def unfinished_portions(project: Project) -> QuerySet[Portion]:
    to_tag = Q(round__state=Round.State.OPEN, finished_words__lt=F("words"))
    portions = Portion.objects.filter(to_tag | ~Q(sent_back=""), round__project=project)
    return portions.order_by("round__number", "number", "layer")


def free_portions(project: Project, taker: User | None = None) -> QuerySet[Portion]:
    """Those that nobody holds, or whose holder may no longer tag. Nobody takes two twins."""
    taggers = project.members.filter(role__gte=Role.ANNOTATOR).values("user")
    free = unfinished_portions(project).filter(Q(assignee=None) | ~Q(assignee__in=taggers))
    twin = Portion.objects.filter(round=OuterRef("round"), number=OuterRef("number"), holders=taker)
    return free.exclude(Exists(twin.exclude(pk=OuterRef("pk")))) if taker else free


def coming_sentences(project: Project) -> list[int]:
    """Those that people will see next."""
    portions = [
        *unfinished_portions(project).exclude(assignee=None),
        *free_portions(project)[:PORTIONS_AHEAD],
    ]
    places = Place.objects.filter(portion__in=portions, finished=False).order_by("pk")
    in_seed = project.rounds.filter(number=SEED, state=Round.State.OPEN).exists()
    undealt = next_sentences(project, PORTIONS_AHEAD * PORTION_WORDS) if in_seed else []
    return list(
        dict.fromkeys([*places.values_list("sentence", flat=True), *(s.id for s in undealt)])
    )


@transaction.atomic
def claim_portion(member: Member, *, besides: Collection[int] = ()) -> Portion | None:
    """The person's own unfinished portion, or else a new one for them, if any is left."""
    project = member.project
    project.lock()
    own = unfinished_portions(project).filter(assignee=member.user).exclude(pk__in=besides).first()
    if own:
        return own
    free = free_portions(project, member.user).exclude(pk__in=besides)
    portion = free.first() or _deal_from_seed(project)
    if portion:
        _assign(portion, member.user, by=member.user)
        request_learning(project)
    return portion


@transaction.atomic
def take_back(portion: Portion, lead: User) -> None:
    """What was tagged in it stays, and so does whatever its holder has yet to send."""
    portion.round.project.lock()
    _assign(portion, None, by=lead)


@transaction.atomic
def send_back(portion: Portion, lead: User, comments: str) -> None:
    """Its holder's "Continue" leads to it, until they hand it in again."""
    portion.round.project.lock()
    Portion.objects.filter(pk=portion.pk).update(sent_back=comments)
    _log(portion, lead, "Sent back", comments=comments)


def _assign(portion: Portion, assignee: User | None, *, by: User) -> None:
    before = portion.assignee and portion.assignee.username
    after = assignee and assignee.username
    _log(portion, by, "Took" if assignee else "Took back", before=before, after=after)
    portion.assignee = assignee
    portion.save(update_fields=["assignee"])
    if assignee:
        portion.holders.add(assignee)


def _log(portion: Portion, user: User, verb: str, **details: object) -> None:
    summary = f"{verb} portion {portion.number} of round {portion.round.number}."
    portion.round.project.actions.create(
        user=user, kind="portion", details={"summary": summary, **details}
    )


def seed_words_to_deal(project: Project) -> int:
    """The seed is dealt as people ask for it, since gold that is imported meanwhile shortens it."""
    seed = project.rounds.filter(number=SEED, state=Round.State.OPEN).first()
    if not seed:
        return 0
    dealt: int = seed.portions.aggregate(n=Sum(F("words") - F("finished_words"), default=0))["n"]
    return project.seed_size - Tally.of(project).gold_words - dealt


def sentences_ahead(project: Project) -> list[int]:
    """Those of the pool that the rest of the seed and the next batch will be taken from."""
    seed_words = seed_words_to_deal(project)
    if seed_words > 0:
        return [s.id for s in next_sentences(project, seed_words + project.batch_size)]
    return [sentence.id for sentence in candidates(project)]


def _deal_from_seed(project: Project) -> Portion | None:
    words = min(seed_words_to_deal(project), portion_size(project.seed_size))
    sentences = next_sentences(project, words) if words > 0 else []
    return add_portion(project.rounds.get(number=SEED), sentences) if sentences else None
