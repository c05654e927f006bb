"""Making the next round's tagger and segmenter while this round is being finished.

They wait in the worker's memory. A worker that lacks them makes them when the round opens, which
only takes longer.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from annotator.jobs.models import Job
from annotator.projects.models import Project
from annotator.rounds.examples import (
    Example,
    all_gold,
    last_action,
    resources,
    tagged_between,
    words_to_learn,
)
from annotator.rounds.learning import request_encoding
from annotator.rounds.models import Round
from annotator.rounds.portions import sentences_ahead
from annotator.rounds.segmenting import segment
from annotator.rounds.training import PATIENCE, Trained, train
from annotator.rounds.vectors import with_vectors
from annotator.tagsets.tree import TagTree
from taggers.base import Tagger
from taggers.catalog import make_tagger
from taggers.progress import Progress
from taggers.schedule import QUICK_TO_TRAIN

if TYPE_CHECKING:
    from taggers.segmenter.segmenter import Segmenter

PROJECTS_KEPT = 3
# After any of these, what was learnt from the gold may no longer hold.
_UPHEAVALS = ("tag set", "import", "documents", "settings")


class Prepared(NamedTuple):
    segmenter: "Segmenter | None"
    # None where training afresh is quick, or is the only way that the tagger learns.
    tagger: Tagger | None
    round_number: int
    through_action: int
    gold_words: int


_prepared: dict[int, Prepared] = {}


def prepare_task(job: Job, progress: Progress) -> None:
    project = job.project
    # A round that is waiting to open should not wait for this too.
    if project.rounds.filter(state=Round.State.PREPARING).exists():
        return
    prepared = take_prepared(project, project.rounds.count())
    _prepared[project.pk] = prepared or _prepare(project, progress)
    if len(_prepared) > PROJECTS_KEPT:
        del _prepared[next(iter(_prepared))]


def _prepare(project: Project, progress: Progress) -> Prepared:
    place = (project.rounds.count(), last_action(project), words_to_learn(project))
    tree = TagTree.of(project)
    gold = all_gold(project, tree)
    segmenter = segment(project, lambda: gold, sentences_ahead(project))
    request_encoding(project)
    tagger = None
    if place[-1] > QUICK_TO_TRAIN and make_tagger(project.tagger).incremental:
        tagger = train(project, tree, gold, [], progress, patience=PATIENCE).tagger
    return Prepared(segmenter, tagger, *place)


def take_prepared(project: Project, round_number: int) -> Prepared | None:
    prepared = _prepared.pop(project.pk, None)
    if not prepared or prepared.round_number != round_number:
        return None
    upheavals = project.actions.filter(kind__in=_UPHEAVALS, pk__gt=prepared.through_action)
    return None if upheavals.exists() else prepared


def brought_up_to_date(
    prepared: Prepared, project: Project, tree: TagTree, batch: Sequence[Example], through: int
) -> Trained | None:
    """The prepared tagger, taught what has been tagged since. None if that is not all the gold."""
    tagger = prepared.tagger
    if not tagger:
        return None
    lessons = [e.sentence for e in tagged_between(project, tree, prepared.through_action, through)]
    # An import that was under way at the time is older in the log, and shows only in the count.
    taught = prepared.gold_words + sum(len(lesson.forms) for lesson in lessons)
    if words_to_learn(project) > taught:
        return None
    sentences = [*lessons, *(example.sentence for example in batch)]
    if tagger.encoder_:
        sentences = with_vectors(project, sentences, patience=PATIENCE)
        if any(sentence.vectors is None for sentence in sentences):
            return None
    known = resources(project, tree, with_text=False)
    tagger.partial_fit(sentences[: len(lessons)], resources=known)
    return Trained.of(tagger, batch, sentences)
