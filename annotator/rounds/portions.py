"""Dealing a round out, so that several people work at once without meeting."""

from collections.abc import Collection, Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum

from annotator.accounts.models import User
from annotator.corpus.models import Layer, Sentence, Tally
from annotator.database.bulk import chunks, insert_rows, set_column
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


def add_portions(round_: Round, runs: Sequence[Sequence[Pooled]]) -> list[Portion]:
    """Take each run of sentences from the pool. The caller holds the lock."""
    first = round_.portions.filter(layer=Layer.MAIN).count() + 1
    set_column(Sentence, "pooled", {sentence.id: False for run in runs for sentence in run})
    return _create(round_, Layer.MAIN, dict(enumerate(runs, first)))


def add_twins(round_: Round, runs: Mapping[int, Sequence[Pooled]]) -> None:
    """Have a second person tag these sentences of the portions with these numbers."""
    _create(round_, Layer.SECOND, runs)
    for chunk in chunks(sentence.id for run in runs.values() for sentence in run):
        Sentence.objects.filter(pk__in=chunk).update(double=True, sealed=True)


def _create(round_: Round, layer: Layer, runs: Mapping[int, Sequence[Pooled]]) -> list[Portion]:
    portions = Portion.objects.bulk_create(
        Portion(round=round_, number=number, layer=layer, words=sum(s.words for s in run))
        for number, run in runs.items()
    )
    places = [(portion.pk, s.id) for portion in portions for s in runs[portion.number]]
    insert_rows(Place, "portion_id sentence_id", places)
    return portions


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


def may_have_work(member: Member, *, besides: Collection[int] = ()) -> bool:
    """False if `claim_portion` would find nothing. It needs no lock."""
    return bool(_waiting_for(member, besides)) or seed_words_to_deal(member.project) > 0


def _waiting_for(member: Member, besides: Collection[int]) -> Portion | None:
    own = unfinished_portions(member.project).filter(assignee=member.user)
    free = free_portions(member.project, member.user)
    return own.exclude(pk__in=besides).first() or free.exclude(pk__in=besides).first()


@transaction.atomic
def claim_portion(member: Member, *, besides: Collection[int] = ()) -> Portion | None:
    """The person's own unfinished portion, or else a new one for them, if any is left."""
    project = member.project
    project.lock()
    portion = _waiting_for(member, besides) or _deal_from_seed(project)
    if portion and portion.assignee_id != member.user_id:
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
    return add_portions(project.rounds.get(number=SEED), [sentences])[0] if sentences else None
