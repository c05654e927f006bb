"""Keeping portions and the pool in step with what has been tagged."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Sum

from annotator.corpus.models import Layer, Sentence
from annotator.database.bulk import add_to_counts, chunks, set_column
from annotator.database.compiled import compiled
from annotator.projects.models import Project
from annotator.rounds.learning import request_summary
from annotator.rounds.models import SEED, Place, Portion, Round


class _Place(NamedTuple):
    id: int
    finished: bool
    sentence: int
    sentence__words: int
    portion: int
    portion__layer: int
    portion__words: int
    portion__finished_words: int
    portion__round__number: int


@compiled
def _open_places(sentences: Collection[int]) -> QuerySet[Any, Any]:
    places = Place.objects.filter(sentence__in=sentences, portion__round__state=Round.State.OPEN)
    return places.values_list(*_Place._fields)


def record_progress(project: Project, finished_layers: Mapping[int, set[int]]) -> bool:
    """Takes what `store_gold` returned. False if no round can have been completed by this."""
    gains: Counter[int] = Counter()
    words_left: dict[int, int] = {}
    beyond_batches = False
    for chunk in chunks(finished_layers):
        placed = set()
        changed: dict[int, bool] = {}
        for place in map(_Place._make, _open_places(chunk)):
            placed.add(place.sentence)
            beyond_batches |= place.portion__round__number == SEED
            words_left[place.portion] = place.portion__words - place.portion__finished_words
            finished = place.portion__layer in finished_layers[place.sentence]
            if finished != place.finished:
                changed[place.id] = finished
                gains[place.portion] += place.sentence__words * (1 if finished else -1)
        set_column(Place, "finished", changed)
        if unplaced := set(chunk) - placed:
            beyond_batches = True
            done = {pk for pk in unplaced if Layer.MAIN in finished_layers[pk]}
            Sentence.objects.filter(pk__in=done).update(pooled=False)
            # What is left open in a sentence that two people tagged is for a lead to settle.
            Sentence.objects.filter(pk__in=unplaced - done, double=False).update(pooled=True)
    add_to_counts(Portion, gains, "finished_words")
    if any(0 < left <= gains[portion] for portion, left in words_left.items()):
        request_summary(project)
    return beyond_batches or any(gains[portion] >= left for portion, left in words_left.items())


def recount_portions(portions: Collection[int]) -> None:
    for portion in portions:
        counts = Place.objects.filter(portion=portion).aggregate(
            words=Sum("sentence__words", default=0),
            finished_words=Sum("sentence__words", filter=Q(finished=True), default=0),
        )
        Portion.objects.filter(pk=portion).update(**counts)
