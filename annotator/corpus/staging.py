"""Writing an import in short transactions, unseen, and then showing it all at once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db import connection, transaction

from annotator.corpus.gold import count_gold, gold_of
from annotator.corpus.models import (
    SPACING,
    Action,
    Annotation,
    How,
    Layer,
    LexiconEntry,
    Origin,
    Sentence,
    Suggestion,
    Tally,
    Token,
    WordType,
)
from annotator.corpus.suggestions import SentenceSuggestions, Suggested, store_suggestions
from annotator.corpus.word_types import word_types_for
from annotator.database.bulk import add_to_counts, chunks, insert_into, insert_rows, reserve_ids
from annotator.formats import records, treetagger
from annotator.tagsets.models import Tag
from annotator.tagsets.tree import TagTree
from taggers.progress import Progress

# About 50 ms of holding the write lock.
WORDS_AT_ONCE = 5000
# A sentence, after the id of its document.
Placed = tuple[int, records.Sentence]


class Staging:
    """The rows of one import. `tags` gives the id for each code in it, or None for no tag."""

    def __init__(
        self, action: Action, tree: TagTree, tags: Mapping[str, int | None], *, as_pretags: bool
    ) -> None:
        self.action = action
        self.project = action.project
        self.tags: dict[str | None, int | None] = {None: None, **tags}  # type: ignore[dict-item]
        self.as_pretags = as_pretags
        # An imported word has one decision and needs no other, so its tag alone gives its gold.
        decisions = [{int(Layer.MAIN): None if as_pretags else tag} for tag in self.tags.values()]
        self.gold = dict(zip(self.tags, gold_of(decisions, tree, double=False), strict=True))
        self.word_types: dict[str, int] = {}
        self.uses: Counter[tuple[str, str | None]] = Counter()
        self.open_classes: set[str] = set()
        self.sentences = 0
        self.words = 0

    def add_sentences(self, sentences: Iterable[Placed], written: Progress) -> None:
        """`written` is told the number of words written so far."""
        for placed in _by_words(sentences):
            chunk = [sentence for _, sentence in placed]
            self.uses.update([word[:2] for sentence in chunk for word in sentence.words])
            with transaction.atomic():
                self.project.lock()
                ids = self._write_sentences(placed)
                self._write_tokens(ids, chunk)
                if self.as_pretags:
                    self._write_pretags(ids, chunk)
                else:
                    self._write_annotations(ids)
            written(self.words)

    def add_lexicon(self, entries: Iterable[treetagger.LexiconEntry]) -> None:
        rows = (
            (self.action.pk, form, tag)
            for form, codes in entries
            for tag in {self.tags[code] for code in codes} - {None} or [None]
        )
        for chunk in chunks(rows, WORDS_AT_ONCE):
            with transaction.atomic():
                insert_rows(LexiconEntry, "imported_by_id form tag_id", chunk)

    def publish(self) -> None:
        """Within the caller's transaction, which also saves the action's details."""
        occurrences: Counter[int] = Counter()
        usage: Counter[tuple[int, int | None]] = Counter()
        for (form, code), count in self.uses.items():
            occurrences[self.word_types[form]] += count
            usage[self.word_types[form], self.gold[code]] += count
        add_to_counts(WordType, occurrences)
        count_gold(self.project, usage)
        Tally.add(self.project, words=self.words)
        self.project.tags.filter(pk__in=self.action.details["tags"]).update(staged=False)
        self.action.documents.update(visible=True)
        if named := [self.tags[code] for code in self.open_classes]:
            closed = self.project.tags.filter(pk__in=named, open_class=False)
            self.action.details["opened"] = list(closed.values_list("pk", flat=True))
            closed.update(open_class=True)

    def _write_sentences(self, placed: list[Placed]) -> Sequence[int]:
        ids = reserve_ids(Sentence, len(placed))
        last_number = Tally.of(self.project).last_sentence_number
        Tally.add(self.project, last_sentence_number=len(placed))
        not_gold = {code for code, tag in self.gold.items() if tag is None}
        rows = []
        for index, (pk, (document, sentence)) in enumerate(zip(ids, placed, strict=True), 1):
            text, words, label, extra = sentence[:4]
            lacking = len([word for word in words if word.tag in not_gold])
            place = (document, last_number + index, (self.sentences + index) * SPACING)
            counts = (len(words), len(words) - lacking, lacking > 0)
            rows.append((pk, self.project.pk, *place, text, label, extra, *counts))
        columns = (
            "id project_id document_id number position text label extra words gold_words pooled"
        )
        insert_rows(Sentence, columns, rows)
        self.sentences += len(rows)
        return ids

    def _write_tokens(self, sentence_ids: Iterable[int], chunk: list[records.Sentence]) -> None:
        types, gold = self.word_types, self.gold
        new_forms = {word.form for s in chunk for word in s.words if word.form not in types}
        types.update(word_types_for(self.project, new_forms))
        tokens = []
        for pk, sentence in zip(sentence_ids, chunk, strict=True):
            cut = int(Origin.MACHINE if sentence.machine_cut else Origin.FILE)
            tokens += [
                (pk, at * SPACING, start, end, cut, form, types[form], extra, gold[code])
                for at, (form, code, start, end, extra, _) in enumerate(sentence.words, 1)
            ]
        columns = "sentence_id position start end origin form word_type_id extra gold_id"
        insert_rows(Token, columns, tokens)
        self.words += len(tokens)

    def _write_annotations(self, sentence_ids: Sequence[int]) -> None:
        """From the tokens' gold, within the database: a third of the time of sending each row."""
        made = [int(How.IMPORTED), self.action.user_id, self.action.pk]
        with connection.cursor() as cursor:
            for ids in chunks(sentence_ids):
                cursor.execute(
                    f"{insert_into(Annotation, 'token_id tag_id how user_id action_id')}"
                    f" SELECT id, gold_id, %s, %s, %s FROM {Token._meta.db_table}"
                    # Not `IS NOT NULL`, which could send the planner through all the gold.
                    f" WHERE sentence_id IN ({', '.join(['%s'] * len(ids))})"
                    " AND coalesce(gold_id, 0) > 0",
                    [*made, *ids],
                )

    def _write_pretags(self, sentence_ids: Iterable[int], chunk: list[records.Sentence]) -> None:
        # A file gives no probabilities, so each of its tags is taken as meant.
        suggested = {
            code: Suggested([tag], [1.0], False) if tag else Suggested([], [], False)
            for code, tag in self.tags.items()
        }
        store_suggestions(
            {
                pk: SentenceSuggestions(0, [suggested[word.tag] for word in s.words], imported=True)
                for pk, s in zip(sentence_ids, chunk, strict=True)
                if any(self.tags[word.tag] for word in s.words)
            }
        )


def discard(action: Action) -> None:
    """Remove what a staged import wrote, again in short transactions."""
    sentences = Sentence.objects.filter(document__imported_by=action).values_list("pk", flat=True)
    for chunk in chunks(list(sentences)):
        with transaction.atomic():
            Annotation.objects.filter(token__sentence__in=chunk).delete()
            Token.objects.filter(sentence__in=chunk).delete()
            Suggestion.objects.filter(sentence__in=chunk).delete()
            Sentence.objects.filter(pk__in=chunk).delete()
    for document in action.documents.exclude(original=""):
        document.original.delete(save=False)
    with transaction.atomic():
        action.lexicon.all().delete()
        Tag.objects.filter(pk__in=action.details["tags"], staged=True).delete()
        action.documents.all().delete()
        action.delete()


def _by_words(sentences: Iterable[Placed]) -> Iterator[list[Placed]]:
    chunk, words = [], 0
    for placed in sentences:
        chunk.append(placed)
        words += len(placed[1].words)
        if words >= WORDS_AT_ONCE:
            yield chunk
            chunk, words = [], 0
    if chunk:
        yield chunk
