"""Turning pre-tagged sentences into a round's snapshot and portions."""

import math
import random
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet

from annotator.corpus.models import Origin, Sentence, Token
from annotator.corpus.reading import tokens_of
from annotator.corpus.suggestions import (
    SENTENCES_AT_ONCE,
    SentenceSuggestions,
    still_current,
    store_suggestions,
)
from annotator.database.bulk import chunks, insert_rows
from annotator.projects.models import Project
from annotator.rounds.models import Place, Round, RoundWord
from annotator.rounds.pool import Pooled, begun, in_runs, pool
from annotator.rounds.portions import FEWEST_PORTIONS, add_portions, add_twins, portion_size


def stage(round_: Round, pretags: Mapping[int, SentenceSuggestions]) -> dict[int, int]:
    """Write the snapshot of a round that is being prepared, a little at a time.

    Returns the revision of each sentence that it holds.
    """
    with transaction.atomic():
        round_.project.lock()
        # The latest run takes over, from one that was interrupted or only seemed to be.
        if _preparing(round_).update(model=round_.model):
            round_.words.all().delete()
    staged: dict[int, int] = {}
    for chunk in chunks(pretags.items(), SENTENCES_AT_ONCE):
        with transaction.atomic():
            round_.project.lock()
            if not is_ours(round_):
                break
            current = still_current(dict(chunk))
            store_suggestions(current)
            _snapshot(round_, current)
        staged |= {pk: suggestions.revision for pk, suggestions in current.items()}
    return staged


def is_ours(round_: Round) -> bool:
    """Whether it is still to be opened, and by the run that made this model."""
    return _preparing(round_).filter(model=round_.model).exists()


def _preparing(round_: Round) -> QuerySet[Round]:
    return Round.objects.filter(pk=round_.pk, state=Round.State.PREPARING)


def deal(round_: Round, staged: Mapping[int, int]) -> bool:
    """False if no sentence is left to deal. The caller holds the lock."""
    project = round_.project
    batch = _still_pooled(project, staged)
    if round_.doubt_first:
        # Doubts are ranked within a portion, so these are as large as may be.
        add_portions(round_, [*in_runs(batch, max(1, project.batch_size // FEWEST_PORTIONS))])
    else:
        _deal_with_checks(round_, batch)
    if len(batch) < len(staged):
        dealt = Place.objects.filter(portion__round=round_).values("sentence")
        round_.words.exclude(token__sentence__in=dealt).delete()
    return bool(batch)


def _still_pooled(project: Project, revisions: Mapping[int, int]) -> list[Pooled]:
    """In the corpus's order, without any that was finished or re-cut while the tagger worked."""
    fields = ("document__position", "document", "position", "pk", "words", "revision")
    rows = sorted(
        row
        for ids in chunks(revisions)
        for row in pool(project).filter(pk__in=ids).values_list(*fields)
    )
    return [Pooled(pk, words) for *_, pk, words, revision in rows if revision == revisions[pk]]


def _deal_with_checks(round_: Round, batch: Sequence[Pooled]) -> None:
    """Some portions get a twin, and some sentences are blind."""
    project = round_.project
    # A sentence that was begun has had its suggestions seen, and must stay open to late edits.
    seen: set[int] = set()
    for chunk in chunks(sentence.id for sentence in batch):
        seen.update(Sentence.objects.filter(begun(), pk__in=chunk).values_list("pk", flat=True))
        Sentence.objects.filter(pk__in=chunk, blind=True).update(blind=False)
    chance = random.Random(f"{project.pk} {round_.number}")
    runs = list(in_runs(batch, portion_size(project.batch_size)))
    doubled = chance.sample(range(len(runs)), math.ceil(len(runs) * project.double_percent / 100))
    portions = add_portions(round_, runs)
    fresh = {portions[at].number: [s for s in runs[at] if s.id not in seen] for at in doubled}
    add_twins(round_, {number: run for number, run in sorted(fresh.items()) if run})
    untouched = [sentence.id for sentence in batch if sentence.id not in seen]
    blind = chance.sample(untouched, round(len(untouched) * project.blind_percent / 100))
    for chunk in chunks(blind):
        Sentence.objects.filter(pk__in=chunk).update(blind=True, sealed=True)
        round_.words.filter(token__in=Token.objects.filter(sentence__in=chunk)).update(blind=True)


def _snapshot(round_: Round, pretags: Mapping[int, SentenceSuggestions]) -> None:
    rows = []
    for sentence, tokens in tokens_of(pretags, "id", "gold", "origin").items():
        # A sentence that a person has begun on no longer shows what the segmenter does alone.
        cut = all(origin == Origin.MACHINE and not gold for _, gold, origin in tokens)
        rows += [
            (round_.pk, token, word.tags[0], word.probabilities[0], word.known, cut)
            for (token, gold, _), word in zip(tokens, pretags[sentence].words, strict=True)
            # The tagger was told the tags of words that are gold, so they cannot count for it.
            if gold is None
        ]
    insert_rows(RoundWord, "round_id token_id pretag_id probability known machine_cut", rows)
