"""Opening a round: bring the tagger up to date, pre-tag the next batch, and freeze the pre-tags."""

import io
from collections.abc import Mapping, Set
from functools import cache
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from annotator.corpus.models import Usage
from annotator.corpus.suggestions import SentenceSuggestions, with_imported
from annotator.database.bulk import chunks
from annotator.jobs.models import Job
from annotator.projects.models import BatchChoice, Project
from annotator.rounds.dealing import deal, is_ours, stage
from annotator.rounds.examples import (
    Example,
    all_gold,
    examples,
    last_action,
    suggest,
    words_to_learn,
)
from annotator.rounds.learning import request_encoding
from annotator.rounds.models import Round
from annotator.rounds.pool import Pooled, candidates, in_runs
from annotator.rounds.preparing import brought_up_to_date, take_prepared
from annotator.rounds.segmenting import segment
from annotator.rounds.training import PATIENCE, train
from annotator.tagsets.tree import TagTree
from taggers.base import Tagger
from taggers.folding import fold
from taggers.modelfile import save_model
from taggers.progress import Progress, part_of
from taggers.selection import most_informative


def open_round_task(job: Job, progress: Progress) -> None:
    open_round(job.project, progress)


def open_round(project: Project, progress: Progress) -> None:
    """Open the round that is being prepared, if there is one. No lock is held while training."""
    round_ = project.rounds.filter(state=Round.State.PREPARING).first()
    if not round_:
        return
    round_.trained_through = last_action(project)
    round_.trained_words = words_to_learn(project)
    tree = TagTree.of(project)
    offered = [sentence.id for sentence in candidates(project)]
    gold = cache(lambda: all_gold(project, tree))
    prepared = take_prepared(project, round_.number)
    segmenter = segment(project, gold, offered, prepared.segmenter if prepared else None)
    waiting = examples(offered, tree)
    tagger, batch = (
        prepared and brought_up_to_date(prepared, project, tree, waiting, round_.trained_through)
    ) or train(project, tree, gold(), waiting, part_of(progress, 0.1, 0.9), patience=PATIENCE)
    pretags = with_imported(suggest(tagger, batch))
    if coarse := _only_coarsely_tagged(tagger, tree):
        pretags = {e.id: _knowing(coarse, e, pretags[e.id]) for e in batch}
    if project.batch_choice == BatchChoice.INFORMATIVE:
        pretags = _most_informative(batch, pretags, project.batch_size)
    round_.level = tree.working_level
    round_.tagger = tagger.name
    round_.encoder = tagger.encoder_ or ""
    round_.batch_choice = project.batch_choice
    round_.doubt_first = project.doubt_first and tagger.calibrated
    round_.lexicon_size = tagger.lexicon_size_ + len(coarse)
    file = io.BytesIO()
    save_model(tagger, file, segmenter)
    name = f"projects/{project.pk}/round-{round_.number}-{uuid4().hex}.model"
    round_.model.save(name, ContentFile(file.getvalue()), save=False)
    if not _publish(round_, stage(round_, pretags)):
        round_.model.delete(save=False)


def _only_coarsely_tagged(tagger: Tagger, tree: TagTree) -> set[str]:
    """The keys of words that it learnt from, but does not list for want of a fine enough tag."""
    coarse = [tag for tag in tree.nodes if tree.is_underspecified(tag, tree.working_level)]
    uses = Usage.objects.filter(count__gt=0).values_list("word_type__key", flat=True)
    return {
        key for tags in chunks(coarse) for key in uses.filter(tag__in=tags) if not tagger.knows(key)
    }


def _knowing(keys: Set[str], example: Example, pretags: SentenceSuggestions) -> SentenceSuggestions:
    words = zip(example.sentence.forms, pretags.words, strict=True)
    return pretags._replace(
        words=[word._replace(known=word.known or fold(form) in keys) for form, word in words]
    )


def _most_informative(
    batch: list[Example], pretags: Mapping[int, SentenceSuggestions], words: int
) -> dict[int, SentenceSuggestions]:
    order = most_informative(
        [example.sentence.forms for example in batch],
        [[word.probabilities[0] for word in pretags[example.id].words] for example in batch],
    )
    ranked = (Pooled(batch[index].id, len(batch[index].sentence.forms)) for index in order)
    return {sentence.id: pretags[sentence.id] for sentence in next(in_runs(ranked, words), [])}


@transaction.atomic
def _publish(round_: Round, staged: Mapping[int, int]) -> bool:
    project = round_.project
    project.lock()
    if not is_ours(round_):
        return False
    if not deal(round_, staged):
        Round.objects.filter(pk=round_.pk).delete()
        return False
    round_.state = Round.State.OPEN
    round_.opened_at = timezone.now()
    round_.save()
    project.actions.create(kind="open round", details={"summary": f"Opened round {round_.number}."})
    request_encoding(project)
    return True
