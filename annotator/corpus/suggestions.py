"""Storing and reading the machine's suggestions, a row for each sentence."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from annotator.corpus.models import Sentence, Suggestion
from annotator.database.bulk import chunks, insert_rows
from annotator.database.compiled import compiled

# As many as are stored in one transaction, since every save waits for its lock.
SENTENCES_AT_ONCE = 40


class Suggested(NamedTuple):
    """For one token. Stored as a JSON list in this order. A newly cut word has no tags yet."""

    tags: Sequence[int]
    probabilities: Sequence[float]
    # Whether the word was in the gold that the tagger learnt from.
    known: bool


class SentenceSuggestions(NamedTuple):
    revision: int
    words: Sequence[Suggested]
    imported: bool = False


def store_suggestions(suggestions: Mapping[int, SentenceSuggestions]) -> None:
    """Within the caller's transaction."""
    for chunk in chunks(suggestions):
        Suggestion.objects.filter(sentence__in=chunk).delete()
    rows = [
        (sentence, revision, json.dumps(words, separators=(",", ":")), imported)
        for sentence, (revision, words, imported) in suggestions.items()
    ]
    insert_rows(Suggestion, "sentence_id revision words imported", rows)


def stored_suggestions(
    sentences: Iterable[int], **conditions: bool
) -> dict[int, SentenceSuggestions]:
    """All that are not stale, and meet the conditions."""
    return {
        sentence: SentenceSuggestions(revision, [Suggested(*word) for word in words], imported)
        for chunk in chunks(sentences)
        for sentence, revision, words, imported in _stored(chunk, **conditions)
    }


@compiled
def _stored(sentences: Collection[int], **conditions: bool) -> QuerySet[Any, Any]:
    rows = Suggestion.objects.filter(
        sentence__in=sentences, sentence__revision=F("revision"), **conditions
    )
    return rows.values_list("sentence", *SentenceSuggestions._fields)


def suggestions_for(sentences: Collection[int]) -> dict[int, Sequence[Suggested]]:
    """Those that may be shown: none that is stale, and none for a blind sentence."""
    sighted = stored_suggestions(sentences, sentence__blind=False)
    return {sentence: row.words for sentence, row in sighted.items()}


def still_current(made: Mapping[int, SentenceSuggestions]) -> dict[int, SentenceSuggestions]:
    """Without those of sentences that were re-cut while the tagger worked."""
    return {
        pk: made[pk]
        for chunk in chunks(made)
        for pk, revision in Sentence.objects.filter(pk__in=chunk).values_list("pk", "revision")
        if revision == made[pk].revision
    }


def with_imported(ours: Mapping[int, SentenceSuggestions]) -> dict[int, SentenceSuggestions]:
    """Pre-tags that came from a file take the place of the tagger's, word by word."""
    merged = dict(ours)
    for pk, theirs in stored_suggestions(ours, imported=True).items():
        if theirs.revision == ours[pk].revision:
            words = [
                given._replace(known=own.known) if given.tags else own
                for given, own in zip(theirs.words, ours[pk].words, strict=True)
            ]
            merged[pk] = theirs._replace(words=words)
    return merged
