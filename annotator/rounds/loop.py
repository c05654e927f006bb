"""Turning the loop: closing a round, and asking for the next."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator.accounts.models import User
from annotator.corpus.annotating import Decision, annotate
from annotator.corpus.gold import store_gold
from annotator.corpus.models import Annotation, How, Layer, Sentence, Tally, Token
from annotator.corpus.reading import current_annotations, latest
from annotator.corpus.visibility import disputed_sentences
from annotator.database.bulk import chunks
from annotator.errors import Refusal
from annotator.jobs.queue import Task, enqueue_once
from annotator.projects.models import Project
from annotator.rounds.figures import Segmentation, score
from annotator.rounds.learning import request_summary
from annotator.rounds.models import SEED, Outcome, Place, Portion, Round, RoundWord
from annotator.rounds.pool import has_text
from annotator.rounds.portions import unfinished_portions
from annotator.rounds.progress import record_progress
from annotator.tagsets.tree import TagTree
from taggers.schedule import TRAINED_AHEAD

OPEN_ROUND = Task(
    "annotator.rounds.opening.open_round_task", gettext_noop("Training and pre-tagging")
)
PREPARE = Task(
    "annotator.rounds.preparing.prepare_task", gettext_noop("Training for the next round")
)
# With less gold than this, nothing is slow enough to be worth doing ahead.
WORTH_PREPARING = 10_000


def advance(project: Project) -> None:
    """Close whatever is complete, and start the next round if none is under way.

    Safe to call at any time. The caller holds the lock, so two callers start one round.
    """
    gold_words = Tally.of(project).gold_words
    under_way = []
    for round_ in project.rounds.exclude(state=Round.State.CLOSED).order_by("number"):
        left = _share_left(round_, gold_words) if round_.state == Round.State.OPEN else 1
        if left > 0:
            under_way.append(left)
        # Disputed words are the hard ones, so figures without them would flatter the tagger.
        elif not _awaits_adjudication(round_):
            _close(round_, None)
    if not under_way and Tally.of(project).gold_words and has_text(project):
        _prepare_next(project)
    elif under_way and max(under_way) <= TRAINED_AHEAD and gold_words > WORTH_PREPARING:
        enqueue_once(PREPARE, project)


@transaction.atomic
def close_early(round_: Round, lead: User) -> None:
    """End the seed or a batch as it stands. Unfinished sentences return to the pool."""
    project = round_.project
    project.lock()
    round_.refresh_from_db(fields=["state"])
    if round_.state != Round.State.OPEN:
        return
    if not Tally.of(project).gold_words:
        raise Refusal(_("The tagger has nothing to learn from yet. Tag or import some gold first."))
    _close(round_, lead)
    advance(project)


@transaction.atomic
def start_next(project: Project) -> None:
    """Open another batch now, even if the last one is still being finished."""
    project.lock()
    if project.rounds.exclude(state=Round.State.CLOSED).filter(number=SEED).exists():
        raise Refusal(_("The seed is still open. End it first."))
    if not has_text(project):
        raise Refusal(_("There is no text left to tag. Import some more."))
    _prepare_next(project)


@transaction.atomic
def hand_in(portion: Portion, user: User) -> None:
    """Answer a lead who sent the portion back."""
    project = portion.round.project
    project.lock()
    if Portion.objects.filter(pk=portion.pk).exclude(sent_back="").update(sent_back=""):
        summary = f"Handed in portion {portion.number} of round {portion.round.number} again."
        project.actions.create(user=user, kind="portion", details={"summary": summary})
        advance(project)


def _share_left(round_: Round, gold_words: int) -> float:
    """Of an open round. A batch's is counted in whole portions."""
    project = round_.project
    if round_.is_seed:
        return 1 - gold_words / project.seed_size
    unfinished = unfinished_portions(project).filter(round=round_).count()
    return unfinished and unfinished / round_.portions.count()


def _awaits_adjudication(round_: Round) -> bool:
    disputed = disputed_sentences(round_.project).filter(pk=OuterRef("sentence"))
    doubled = Place.objects.filter(portion__round=round_, portion__layer=Layer.SECOND)
    return doubled.filter(Exists(disputed)).exists()


def _prepare_next(project: Project) -> None:
    if not project.rounds.filter(state=Round.State.PREPARING).exists():
        project.rounds.create(number=project.rounds.count(), state=Round.State.PREPARING)
    enqueue_once(OPEN_ROUND, project)


def _close(round_: Round, user: User | None) -> None:
    project = round_.project
    _freeze_outcomes(round_)
    round_.state = Round.State.CLOSED
    round_.closed_at = timezone.now()
    later = RoundWord.objects.filter(round__in=project.rounds.filter(number__gt=round_.number))
    of_later_rounds = later.exclude(token__gold=None).values("token").distinct().count()
    round_.corpus_size = Tally.of(project).gold_words - of_later_rounds
    tree = TagTree.of(project)
    # Pre-tags cannot be scored deeper than they went, nor gold deeper than people now tag.
    round_.level = min(round_.level or tree.working_level, tree.working_level)
    round_.tag_tree = tree.snapshot() | {"working_level": round_.level}
    round_.figures = score(round_)._asdict()
    round_.segmentation = _segmentation(round_)._asdict()
    round_.save()
    places = Place.objects.filter(portion__round=round_, finished=False)
    release_sentences(project, Sentence.objects.filter(pk__in=places.values("sentence")))
    request_summary(project)
    summary = "Ended the seed." if round_.is_seed else f"Closed round {round_.number}."
    project.actions.create(user=user, kind="close round", details={"summary": summary})


def _freeze_outcomes(round_: Round) -> None:
    token = Token.objects.filter(pk=OuterRef("token"))
    round_.words.update(gold=Subquery(token.filter(retired_by=None).values("gold")))
    round_.words.exclude(gold=None).update(outcome=Outcome.GOLD)
    deferral = Annotation.objects.filter(token=OuterRef("token"), current=True, how=How.DEFERRED)
    for outcome, evidence in (
        (Outcome.RECUT, token.exclude(retired_by=None)),
        (Outcome.DEFERRED, deferral),
        (Outcome.DISPUTED, token.filter(sentence__double=True, sentence__sealed=False)),
    ):
        round_.words.filter(Exists(evidence), outcome=Outcome.UNCHECKED).update(outcome=outcome)


def _segmentation(round_: Round) -> Segmentation:
    """Over the machine-cut sentences that people read to the end."""
    read = Place.objects.filter(
        portion__round=round_,
        finished=True,
        sentence__unusable=False,
        sentence__machine_tagged=False,
    )
    cut = round_.words.filter(machine_cut=True, token__sentence__in=read.values("sentence"))
    corrected = Token.objects.filter(sentence__in=cut.values("token__sentence"), retired_by=None)
    return Segmentation(cut.count(), corrected.count(), cut.exclude(outcome=Outcome.RECUT).count())


def release_sentences(project: Project, unfinished: QuerySet[Sentence]) -> None:
    """Back to the pool, as ordinary sentences. What one person alone has tagged is then gold."""
    unfinished.update(pooled=True)
    sealed = list(unfinished.filter(sealed=True).values_list("pk", flat=True))
    unfinished.filter(sealed=True).update(blind=False, double=False, sealed=False)
    unfinished.filter(double=True).update(pooled=False)
    _promote_second_layer(project, sealed)
    record_progress(project, store_gold(project, TagTree.of(project), sealed))


def _promote_second_layer(project: Project, sentences: list[int]) -> None:
    """The second person's decisions stand where the first made none."""
    for chunk in chunks(sentences):
        seconds = list(
            current_annotations(chunk).filter(layer=Layer.SECOND).exclude(how=How.CLEARED)
        )
        main = latest([second.token_id for second in seconds], Layer.MAIN)
        decisions = [
            Decision(a.token_id, a.tag_id, a.how, a.user_id, a.shown_id, a.comment)
            for a in seconds
            if a.token_id not in main or main[a.token_id].how == How.CLEARED
        ]
        if decisions:
            annotate(project.actions.create(kind="tag"), Layer.MAIN, decisions, main)
