"""Learning as people work, and refreshing the suggestions that they will see next.

The tagger that has been learning stays in the worker's memory. A worker that lacks it rebuilds it
from the round's model and the log, so nothing depends on its being there.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from annotator.corpus.models import Tally
from annotator.corpus.suggestions import (
    SENTENCES_AT_ONCE,
    still_current,
    store_suggestions,
    with_imported,
)
from annotator.database.bulk import chunks
from annotator.jobs.models import Job
from annotator.jobs.queue import postpone
from annotator.projects.models import Project
from annotator.rounds.examples import (
    Example,
    all_gold,
    examples,
    last_action,
    resources,
    suggest,
    tagged_between,
)
from annotator.rounds.learning import LEARN, is_encoding, request_encoding
from annotator.rounds.models import Round
from annotator.rounds.pool import next_sentences
from annotator.rounds.portions import PORTION_WORDS, PORTIONS_AHEAD, coming_sentences
from annotator.rounds.segmenting import segment
from annotator.rounds.training import train, wants_encoder
from annotator.rounds.vectors import encoder_of, with_vectors
from annotator.tagsets.tree import TagTree
from taggers.base import Tagger
from taggers.modelfile import load_model
from taggers.progress import Progress
from taggers.schedule import SEED_GROWTH

LEARNERS_KEPT = 3
# One that cannot learn sentence by sentence is trained afresh when the gold has grown this much.
REFIT_GROWTH = 1.03
# Words that are encoded here, such as a re-cut sentence's. More would hold up the suggestions.
PATIENCE = 300
# Between runs that follow at once: so many times the last run's length, up to so many seconds.
REST, LONGEST_REST = 4, 3


@dataclass
class _Learner:
    round: Round
    tagger: Tagger
    through_action: int
    fitted_words: int
    # Whether the encoder was there to be used when it was trained.
    had_encoder: bool


_learners: dict[int, _Learner] = {}


def learn(job: Job, progress: Progress) -> None:
    project, started = job.project, time.process_time()
    round_ = project.rounds.filter(state=Round.State.OPEN).order_by("number").last()
    # Taken out while it changes, so that a failure leaves no half-taught tagger behind.
    learner = _learners.pop(project.pk, None)
    gold_words = Tally.of(project).gold_words
    if not round_ or not gold_words or (round_.is_seed and not project.suggest_in_seed):
        return
    tree = TagTree.of(project)
    if not learner or (learner.round, learner.round.opened_at) != (round_, round_.opened_at):
        learner = _of_round(round_)
    if not learner or _is_outdated(learner, project, gold_words):
        learner = _train(round_, tree, gold_words)
    elif learner.tagger.incremental:
        _catch_up(learner, project, tree)
    coming = _ready(learner, project, examples(coming_sentences(project), tree))
    suggestions = suggest(learner.tagger, coming)
    for chunk in chunks(suggestions.items(), SENTENCES_AT_ONCE):
        with transaction.atomic():
            project.lock()
            store_suggestions(with_imported(still_current(dict(chunk))))
    _learners[project.pk] = learner
    if len(_learners) > LEARNERS_KEPT:
        del _learners[next(iter(_learners))]
    # A large team saves faster than this runs, and would keep a processor busy with it.
    postpone(LEARN, project, min(LONGEST_REST, REST * (time.process_time() - started)))


def _of_round(round_: Round) -> _Learner | None:
    if round_.is_seed:
        return None
    with round_.model.open("rb") as file:
        tagger = load_model(file)
    through, words = round_.trained_through, round_.trained_words
    return _Learner(round_, tagger, through, words, bool(round_.encoder))


def _encoder_is_ready(project: Project) -> bool:
    return wants_encoder(project) and bool(encoder_of(project)) and not is_encoding(project)


def _is_outdated(learner: _Learner, project: Project, gold_words: int) -> bool:
    tagger = learner.tagger
    growth = gold_words / max(1, learner.fitted_words)
    return (
        tagger.name != project.tagger
        or (tagger.encoder_ or project.encoder) != project.encoder
        or (not learner.had_encoder and not tagger.encoder_ and _encoder_is_ready(project))
        or (learner.round.is_seed and growth >= SEED_GROWTH)
        or (not tagger.incremental and growth >= REFIT_GROWTH)
        or project.actions.filter(kind="tag set", pk__gt=learner.through_action).exists()
    )


def _train(round_: Round, tree: TagTree, gold_words: int) -> _Learner:
    project = round_.project
    through, had_encoder = last_action(project), _encoder_is_ready(project)
    gold = all_gold(project, tree)
    if round_.is_seed:
        # As much as will be dealt before the next training.
        ahead = PORTIONS_AHEAD * PORTION_WORDS + int(gold_words * (SEED_GROWTH - 1))
        segment(project, lambda: gold, [sentence.id for sentence in next_sentences(project, ahead)])
    coming = examples(coming_sentences(project), tree)
    patience = PATIENCE * (20 if had_encoder else 1)
    tagger = train(project, tree, gold, coming, patience=patience).tagger
    return _Learner(round_, tagger, through, gold_words, had_encoder)


def _catch_up(learner: _Learner, project: Project, tree: TagTree) -> None:
    """Imported gold waits for the next full training: there may be millions of words of it."""
    through = last_action(project)
    lessons = _ready(
        learner, project, tagged_between(project, tree, learner.through_action, through)
    )
    if lessons:
        learner.tagger.partial_fit(
            [lesson.sentence for lesson in lessons],
            resources=resources(project, tree, with_text=False),
        )
    learner.through_action = through


def _ready(learner: _Learner, project: Project, batch: Sequence[Example]) -> list[Example]:
    """With vectors, if the tagger takes them. Sentences that must wait for theirs are left out."""
    if not learner.tagger.encoder_:
        return list(batch)
    ready = []
    for chunk in chunks(batch, 10):
        sentences = with_vectors(project, [e.sentence for e in chunk], patience=PATIENCE // 3)
        if sentences[0].vectors is not None:
            ready += [e._replace(sentence=s) for e, s in zip(chunk, sentences, strict=True)]
    if len(ready) < len(batch):
        request_encoding(project)
    return ready
