"""Finding words. An index gives candidates, and the other conditions are tried on those alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.expressions import RawSQL

from annotator.concordance.expressions import beside, few, listed
from annotator.concordance.lines import Line, lines_for
from annotator.concordance.scanning import Place, Stretch, read
from annotator.corpus.models import Annotation, Document, How, Layer, Token, Usage, WordType
from annotator.corpus.visibility import visible_documents, visible_tokens
from annotator.projects.models import Member
from annotator.rounds.models import RoundWord
from annotator.tagsets.models import Tag

# One request tries no more candidates than this, however rare the matches among them are. A page
# comes quickly with what it has, and then asks for more in longer steps.
FIRST_CANDIDATES = 300
CANDIDATES = 15_000
_TRIED_AT_ONCE = 2_000
# No query can tell which tag a word without gold shows, so this many are read to see.
_READ_AT_ONCE = 300


class Neighbour(NamedTuple):
    side: int
    key: str
    tags: Sequence[int] | None


class Found(NamedTuple):
    # In order, each with its sentence.
    tokens: dict[int, int]
    # Where to go on from, or None at the end.
    place: Place | None


class _Match(NamedTuple):
    token: int
    sentence: int
    place: Place


@dataclass(frozen=True)
class Search:
    """None asks nothing. A tag is given as all the ids that stand for it."""

    member: Member
    types: QuerySet[WordType] | None = None
    # Gold.
    tags: Sequence[int] | None = None
    # What a word without gold shows: its suggestion, or either person's tag in a dispute.
    shown_tags: Sequence[int] | None = None
    neighbours: Sequence[Neighbour] = ()
    has_gold: bool | None = None
    how: How | None = None
    user: int | None = None
    documents: QuerySet[Document] | None = None
    round_words: QuerySet[RoundWord] | None = None

    def find(self, wanted: int, after: Place = (), candidates: int = CANDIDATES) -> Found:
        """Up to `wanted` matches. There may be fewer, or none, although the end is not reached."""
        if self.shown_tags is None:
            matches, place = self._scan(wanted, after, candidates)
        else:
            matches, place = self._scan(_READ_AT_ONCE, after, candidates)
            lines = lines_for(self.member, {match.token: match.sentence for match in matches})
            keys = {*map(str, self.shown_tags)}
            showing = {line.word.token for line in lines if keys & _shown_on(line)}
            matches = [match for match in matches if match.token in showing]
            place = matches[wanted - 1].place if matches[wanted:] else place
        return Found({match.token: match.sentence for match in matches[:wanted]}, place)

    def find_all(self) -> Iterator[dict[int, int]]:
        place: Place | None = ()
        while place is not None:
            tokens, place = self.find(_TRIED_AT_ONCE, place)
            yield tokens

    def estimate(self) -> int | None:
        """From the kept counts, if they can tell. They include words that are hidden for now."""
        others = (self.has_gold, self.how, self.user, self.documents, self.round_words)
        if self.neighbours or any(condition is not None for condition in others):
            return None
        counted: QuerySet[Tag] | QuerySet[Usage] | QuerySet[WordType]
        if self._type_ids is None:
            counted = self.member.project.tags.filter(pk__in=self.tags or ())
        elif self.tags is None:
            counted = WordType.objects.filter(pk__in=self._type_ids)
        else:
            counted = Usage.objects.filter(word_type__in=self._type_ids, tag__in=self.tags)
        words: int | None = counted.aggregate(words=Sum("count"))["words"]
        return words

    def _scan(
        self, wanted: int, after: Place, candidates: int
    ) -> tuple[list[_Match], Place | None]:
        matches: list[_Match] = []
        # With a tag and a neighbour asked for, few candidates have both.
        most = (wanted + 1) * (8 if self.neighbours and self.tags else 1)
        while candidates > 0:
            most = min(most, candidates, _TRIED_AT_ONCE)
            places = read(self._stretches, after, most)
            tried = self._matching.filter(pk__in=listed(token for token, _place in places))
            sentences = dict(tried.values_list("pk", "sentence")) if places else {}
            for token, place in places:
                if token in sentences:
                    if len(matches) == wanted:
                        return matches, after
                    matches.append(_Match(token, sentences[token], place))
                after = place
            if len(places) < most:
                return matches, None
            candidates -= most
            most *= 10
        return matches, after

    @cached_property
    def _type_ids(self) -> RawSQL | QuerySet[WordType] | None:
        return None if self.types is None else _ids_of(self.types)

    @cached_property
    def _stretches(self) -> list[Stretch]:
        if self.round_words is not None:
            return [_stretch(self.round_words, "token_id")._replace(token="token_id")]
        tokens = Token.objects.all()
        project = self.member.project
        if self._type_ids is not None:
            return _by_type(tokens.filter(word_type__in=self._type_ids), self.tags, self.has_gold)
        for side, key, tags in self.neighbours:
            if key:
                types = _ids_of(project.word_types.filter(key=key))
                uses = tokens.filter(word_type__in=types, retired_by=None)
                uses = uses.annotate(beside=beside(-side, "id"))
                return [stretch._replace(token="beside") for stretch in _by_type(uses, tags, None)]
        if self.tags is not None:
            return [_stretch(tokens.filter(gold__in=self.tags), "gold_id", "id")]
        if self.how == How.DEFERRED:
            deferrals = Annotation.objects.filter(how=How.DEFERRED, current=True)
            return [_stretch(tokens.filter(pk__in=deferrals.values("token")), "id")]
        documents = visible_documents(project) if self.documents is None else self.documents
        in_text = tokens.filter(sentence__document__in=documents, retired_by=None)
        return [_stretch(in_text, "sentence__document_id", "sentence__position", "position")]

    @cached_property
    def _matching(self) -> QuerySet[Token]:
        """Each condition is written so that the database must start from the candidates' ids."""
        tokens = visible_tokens(self.member.project)
        if self.round_words is not None and self.types is not None:
            tokens = tokens.filter(Exists(self.types.filter(pk=OuterRef("word_type"))))
        if self.tags is not None and self.neighbours:
            # Adding nothing keeps the database from the index of gold.
            tokens = tokens.alias(own=F("gold") + 0).filter(own__in=self.tags)
        if self.documents is not None:
            tokens = tokens.filter(Exists(self.documents.filter(pk=OuterRef("sentence__document"))))
        if self.has_gold is not None:
            tokens = tokens.filter(gold__isnull=not self.has_gold)
        if self.shown_tags is not None:
            tagged = Exists(Annotation.objects.filter(token=OuterRef("pk")))
            tokens = tokens.filter(Q(sentence__suggestion__isnull=False) | tagged)
        if self.how is not None or self.user:
            decisions = Annotation.objects.filter(token=OuterRef("pk"), current=True)
            decisions = decisions.exclude(how=How.CLEARED)
            asked = {"how": self.how, "user": self.user}
            conditions = {name: value for name, value in asked.items() if value is not None}
            tokens = tokens.filter(Exists(decisions.filter(**conditions)))
        for side, key, tags in self.neighbours:
            if key:
                tokens = tokens.alias(key=beside(side, "key")).filter(key=key)
            if tags is not None:
                tokens = tokens.alias(tag=beside(side, "gold_id")).filter(tag__in=tags)
        return tokens


def _ids_of(types: QuerySet[WordType]) -> RawSQL | QuerySet[WordType]:
    """Unless it is given the ids, PostgreSQL takes a word to be rare, and sorts all its uses."""
    return few(types.values_list("pk", flat=True)) or types


def _shown_on(line: Line) -> set[str]:
    word = line.word
    disputed = line.row.layer == Layer.ADJUDICATION and word.state in ("blank", "suggested")
    return {pair.partition(":")[0] for pair in word.ranked.split()} if disputed else {word.tag}


def _by_type(
    uses: QuerySet[Token], tags: Sequence[int] | None, has_gold: bool | None
) -> list[Stretch]:
    """Gold, and then the rest. They are apart because databases differ on where null sorts."""
    uses = uses.order_by("word_type_id", "gold_id", "id")
    stretches = []
    if has_gold is not False:
        gold = uses.filter(gold__isnull=False) if tags is None else uses.filter(gold__in=tags)
        stretches.append(Stretch(gold, ("word_type_id", "gold_id", "id")))
    if not (has_gold or tags):
        stretches.append(Stretch(uses.filter(gold=None), ("word_type_id", "id")))
    return stretches


def _stretch(rows: QuerySet[Token] | QuerySet[RoundWord], *columns: str) -> Stretch:
    return Stretch(rows.order_by(*columns), columns)
