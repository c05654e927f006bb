"""Changing sentences and tokens so that the change can be reversed, and all counts stay right.

A change is a new state for some rows. Each is logged with its old one, so undoing is the same
operation with the two swapped.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.corpus.gold import count_gold
from annotator.corpus.models import (
    Action,
    Annotation,
    Document,
    How,
    Sentence,
    Tally,
    TextChange,
    Token,
    WordType,
)
from annotator.corpus.reading import tokens_of
from annotator.corpus.suggestions import (
    SentenceSuggestions,
    Suggested,
    store_suggestions,
    stored_suggestions,
)
from annotator.corpus.word_types import word_types_for
from annotator.database.bulk import add_to_counts
from annotator.errors import Refusal


class SentenceState(NamedTuple):
    text: str
    unusable: bool
    retired: bool

    @classmethod
    def of(cls, sentence: Sentence) -> "SentenceState":
        return cls(sentence.text, sentence.unusable, bool(sentence.retired_by_id))


class TokenState(NamedTuple):
    # By number.
    sentence: int
    position: int
    form: str
    start: int | None
    end: int | None
    retired: bool

    @classmethod
    def of(cls, token: Token) -> "TokenState":
        place = (token.sentence.number, token.position, token.form, token.start, token.end)
        return cls(*place, bool(token.retired_by_id))

    def shifted(self, by: int) -> "TokenState":
        if self.start is None or self.end is None:
            return self
        return self._replace(start=self.start + by, end=self.end + by)


def change_text(
    action: Action, sentences: Mapping[Sentence, SentenceState], tokens: Mapping[Token, TokenState]
) -> None:
    """`sentences` has all that the tokens are or will be in. A new row starts out retired.

    The caller holds the lock, and stores gold afterwards.
    """
    carried = _suggestions_by_token([sentence.pk for sentence in sentences])
    log = [
        TextChange(
            action=action, sentence=s, before=SentenceState.of(s)._asdict(), after=new._asdict()
        )
        for s, new in sentences.items()
    ]
    tokens = {token: new for token, new in tokens.items() if new != TokenState.of(token)}
    log += [
        TextChange(action=action, token=t, before=TokenState.of(t)._asdict(), after=new._asdict())
        for t, new in tokens.items()
    ]
    TextChange.objects.bulk_create(log)
    _store_tokens(action, {sentence.number: sentence for sentence in sentences}, tokens)
    now = tokens_of([sentence.pk for sentence in sentences], "id")
    for sentence, state in sentences.items():
        sentence.text, sentence.unusable = state.text, state.unusable
        sentence.retired_by = action if state.retired else None
        sentence.words = len(now[sentence.pk])
        sentence.revision += 1
        sentence.edited = True
        sentence.save()
    if carried.words:
        none = Suggested([], [], True)
        store_suggestions(
            {
                s.pk: SentenceSuggestions(
                    s.revision, [carried.words.get(t, none) for (t,) in now[s.pk]], carried.imported
                )
                for s in sentences
            }
        )


def reverse_text(target: Action, inverse: Action) -> list[int]:
    """Returns the sentences. Refused while a later change stands on the target's."""
    changes = list(target.text_changes.select_related("sentence", "token__sentence"))
    sentences = {c.sentence: SentenceState(**c.before) for c in changes if c.sentence}
    tokens = {c.token: TokenState(**c.before) for c in changes if c.token}
    _refuse_dependants(target, sentences, [token for token, old in tokens.items() if old.retired])
    change_text(inverse, sentences, tokens)
    return [sentence.pk for sentence in sentences]


def _refuse_dependants(
    target: Action, sentences: Collection[Sentence], made: Collection[Token]
) -> None:
    later = Action.objects.filter(pk__gt=target.pk)
    # A change and its undoing cancel out, so of each such chain only an odd one stands.
    standing: set[int] = set()
    recuts = later.filter(text_changes__sentence__in=sentences).order_by("pk").distinct()
    for pk, undoes in recuts.values_list("pk", "undoes"):
        standing ^= {undoes} if undoes in standing else {pk}
    tagged = Annotation.objects.filter(token__in=made, current=True).exclude(how=How.CLEARED)
    standing.update(tagged.filter(action__in=later).values_list("action", flat=True))
    if standing:
        raise Refusal(
            _("Later changes depend on this one: %(changes)s. Undo those first.")
            % {"changes": ", ".join(f"#{pk}" for pk in sorted(standing)[:10])}
        )


class _Carried(NamedTuple):
    words: dict[int, Suggested]
    imported: bool


def _suggestions_by_token(sentences: Collection[int]) -> _Carried:
    """A word that survives a change keeps its suggestions."""
    tokens, stored = tokens_of(sentences, "id"), stored_suggestions(sentences)
    words = {
        token: word
        for sentence, row in stored.items()
        for (token,), word in zip(tokens[sentence], row.words, strict=True)
    }
    return _Carried(words, any(row.imported for row in stored.values()))


def _store_tokens(
    action: Action, sentences: Mapping[int, Sentence], tokens: Mapping[Token, TokenState]
) -> None:
    project = action.project
    types = word_types_for(project, {state.form for state in tokens.values()})
    counts: Counter[int] = Counter()
    usage: Counter[tuple[int, int | None]] = Counter()
    for token, state in tokens.items():
        counts[token.word_type_id] -= not token.retired_by_id
        counts[types[state.form]] += not state.retired
        # Storing gold brings it back, counted under the word that the token now is.
        usage[token.word_type_id, token.gold_id] -= 1
        token.gold = None
        token.sentence = sentences[state.sentence]
        token.position, token.start, token.end = state.position, state.start, state.end
        token.form, token.word_type_id = state.form, types[state.form]
        token.retired_by = action if state.retired else None
        token.save()
    add_to_counts(WordType, {word_type: n for word_type, n in counts.items() if n})
    count_gold(project, usage)
    Tally.add(project, words=counts.total())
    # A change stays within one document.
    add_to_counts(Document, {next(iter(sentences.values())).document_id: counts.total()}, "words")
