"""What pages need of each round. A worker stores it, so that no page reads a round's words."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.database.bulk import insert_rows, upsert_counts
from annotator.jobs.models import Job
from annotator.projects.models import Project
from annotator.quality.models import DocumentScore, Effort, Pairing, PairTotal, Summary, TagScore
from annotator.quality.round_work import Pair, efforts_in, pairs_in
from annotator.quality.scores import count_scores
from annotator.rounds.figures import Figures, score
from annotator.rounds.models import Round
from taggers.progress import Progress

_PAIR_COLUMNS = " ".join(Pair._fields)


def summarise_task(job: Job, progress: Progress) -> None:
    summarise(job.project)


def summarise(project: Project) -> None:
    for round_ in list(_unsummed(project).exclude(state=Round.State.PREPARING)):
        if round_.state == Round.State.OPEN:
            _sum_up_so_far(round_)
        else:
            _sum_up_for_good(round_)


def _sum_up_so_far(round_: Round) -> None:
    efforts = efforts_in(round_)
    pairings = [(round_.pk, *pair, words) for pair, words in pairs_in(round_).items()]
    with transaction.atomic():
        if _start_afresh(round_, efforts):
            insert_rows(Pairing, f"round_id {_PAIR_COLUMNS} words", pairings)


def _sum_up_for_good(round_: Round) -> None:
    efforts, scores = efforts_in(round_), count_scores(round_)
    levels = [figures._asdict() for figures in _by_level(round_)]
    pairings = [(round_.project_id, *pair, words) for pair, words in pairs_in(round_).items()]
    with transaction.atomic():
        if _start_afresh(round_, efforts):
            Summary.objects.create(round=round_, levels=levels)
            TagScore.objects.bulk_create(scores.by_tag)
            DocumentScore.objects.bulk_create(scores.by_document)
            upsert_counts(PairTotal, f"project_id {_PAIR_COLUMNS}", pairings)


def _start_afresh(round_: Round, efforts: list[Effort]) -> bool:
    """Takes the lock. False if another run of the task has summed the round up for good."""
    round_.project.lock()
    if Summary.objects.filter(round=round_).exists():
        return False
    Pairing.objects.filter(round=round_).delete()
    Effort.objects.filter(round=round_).delete()
    Effort.objects.bulk_create(efforts)
    return True


def figures_at(project: Project, level: int) -> dict[int, Figures]:
    """By the id of each closed round that was tagged as deep as the level."""
    closed = _unsummed(project).filter(state=Round.State.CLOSED)
    levels = {round_.pk: _by_level(round_) for round_ in closed}
    for pk, stored in Summary.objects.filter(round__project=project).values_list("round", "levels"):
        levels[pk] = [Figures(**figures) for figures in stored]
    return {pk: figures[level - 1] for pk, figures in levels.items() if level <= len(figures)}


def pairs(project: Project, user: int | None = None) -> dict[Pair, int]:
    """The words that two people have tagged, in all rounds. With a user, those of their pairs."""
    theirs = Q(one=user) | Q(other=user) if user else Q()
    closed = PairTotal.objects.filter(theirs, project=project).values_list(*Pair._fields, "count")
    open_ = Pairing.objects.filter(theirs, round__project=project)
    counts: dict[Pair, int] = defaultdict(int)
    for row in closed.union(open_.values_list(*Pair._fields, "words"), all=True):
        pair = Pair._make(row[:-1])
        # Restoring a project gives its people new ids, perhaps in another order.
        counts[pair if pair.one_id < pair.other_id else pair.turned()] += row[-1]
    return counts


def _unsummed(project: Project) -> QuerySet[Round]:
    return project.rounds.filter(summary=None)


def _by_level(round_: Round) -> list[Figures]:
    above = [score(round_, level) for level in range(1, round_.tag_tree["working_level"])]
    return [*above, Figures(**round_.figures)]
