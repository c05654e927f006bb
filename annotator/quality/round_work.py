"""Who did what in one round, read from the log. The cost follows the round, not the corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotator.corpus.models import Annotation, How, Layer, TextChange, Token
from annotator.corpus.visibility import visible_sentences
from annotator.database.bulk import chunks
from annotator.quality.models import Effort
from annotator.rounds.models import Place, Round

# A longer gap between two of a person's changes is a break, and none of it counts.
LONGEST_PAUSE = timedelta(minutes=5)
# The log is read in stretches of this many ids, so a round that is left open reads no more of it.
_STRETCH = 1000
_BOTH = (Layer.MAIN, Layer.SECOND)


class Pair(NamedTuple):
    """A Pairing's columns. `one` is the person with the lower id."""

    one_id: int
    other_id: int
    ones_tag_id: int
    others_tag_id: int
    suggested: bool

    def turned(self) -> "Pair":
        return Pair(
            self.other_id, self.one_id, self.others_tag_id, self.ones_tag_id, self.suggested
        )


class _Life(NamedTuple):
    """A token, which re-cutting may have made or retired."""

    token: int
    retired: bool
    # The actions that changed it, in order, each with whether it was retired until then.
    changes: list[tuple[int, bool]]

    def stood_at(self, action: int) -> bool:
        return not next((was for later, was in self.changes if later > action), self.retired)


def efforts_in(round_: Round) -> list[Effort]:
    efforts: dict[int, Effort] = {}
    actions: set[int] = set()
    for chunk in chunks(_sentences(round_)):
        made = _until_closing(round_, chunk).filter(
            # The time says as much, but this keeps PostgreSQL from reading the whole table.
            action__gt=round_.trained_through,
            action__at__gte=round_.opened_at,
            action__kind="tag",
            user__isnull=False,
            layer__in=_BOTH,
        )
        last = {}
        for row in made.values_list("token", "layer", "user", "tag", "shown", "action", named=True):
            last[row.token, row.layer, row.user] = row
            actions.add(row.action)
        for row in last.values():
            effort = efforts.setdefault(row.user, Effort(round=round_, user_id=row.user))
            if row.tag:
                effort.words += 1
                effort.suggested += bool(row.shown)
                effort.corrections += bool(row.shown) and row.shown != row.tag
    for user, seconds in _active_seconds(round_, actions).items():
        efforts.setdefault(user, Effort(round=round_, user_id=user)).seconds = seconds
    return list(efforts.values())


def pairs_in(round_: Round) -> Counter[Pair]:
    """For the sentences that the second of two people finished while the round was open."""
    counts: Counter[Pair] = Counter()
    # Whether it is sealed now makes no difference: only a moment when it was not is read.
    double = visible_sentences(round_.project, sealed_too=True).filter(double=True)
    for chunk in chunks(_sentences(round_, Exists(double.filter(pk=OuterRef("sentence"))))):
        tokens = _tokens_ever(chunk)
        history = defaultdict(list)
        rows = _until_closing(round_, chunk).filter(layer__in=_BOTH)
        fields = ("token", "layer", "user", "tag", "shown", "how", "action", "action__at")
        for row in rows.values_list("token__sentence", *fields, named=True):
            history[row.token__sentence].append(row)
        for sentence, words in tokens.items():
            for pair in _when_unsealed(round_, words, history[sentence]):
                if all(row.tag and row.user for row in pair) and pair[0].user != pair[1].user:
                    one, other = sorted(pair, key=attrgetter("user"))
                    shown = bool(one.shown or other.shown)
                    counts[Pair(one.user, other.user, one.tag, other.tag, shown)] += 1
    return counts


def _when_unsealed(round_: Round, lives: list[_Life], history: Iterable[Any]) -> list[list[Any]]:
    """Each word's two decisions just before either person could see the other's."""
    standing = {}
    for action, rows in groupby(history, attrgetter("action")):
        for row in rows:
            standing[row.token, row.layer] = None if row.how == How.CLEARED else row
        tokens = [life.token for life in lives if life.stood_at(action)]
        pairs = [[standing.get((token, layer)) for layer in _BOTH] for token in tokens]
        if all(map(all, pairs)):
            return pairs if row.action__at >= round_.opened_at else []
    return []


def _tokens_ever(sentences: Collection[int]) -> dict[int, list[_Life]]:
    changes = defaultdict(list)
    log = TextChange.objects.filter(token__sentence__in=sentences).order_by("pk")
    for token, action, before in log.values_list("token", "action", "before"):
        changes[token].append((action, before["retired"]))
    lives = defaultdict(list)
    tokens = Token.objects.filter(sentence__in=sentences)
    for sentence, token, retired_by in tokens.values_list("sentence", "pk", "retired_by"):
        lives[sentence].append(_Life(token, bool(retired_by), changes[token]))
    return lives


def _sentences(round_: Round, *conditions: Exists) -> set[int]:
    places = Place.objects.filter(*conditions, portion__round=round_)
    return set(places.values_list("sentence", flat=True))


def _until_closing(round_: Round, sentences: Collection[int]) -> QuerySet[Annotation]:
    rows = Annotation.objects.filter(token__sentence__in=sentences).order_by("pk")
    return rows.filter(action__at__lte=round_.closed_at) if round_.closed_at else rows


def _active_seconds(round_: Round, actions: Collection[int]) -> dict[int, float]:
    """Each gap goes to the change that ends it, so rounds that overlap share no minute."""
    log = round_.project.actions.filter(kind="tag", user__isnull=False)
    moments = defaultdict(list)
    for first in {pk - pk % _STRETCH for pk in actions}:
        stretch = log.filter(pk__gte=first, pk__lt=first + _STRETCH)
        for pk, user, at, details in stretch.values_list("pk", "user", "at", "details"):
            moments[user].append((at - timedelta(seconds=details.get("waited", 0)), pk))
    seconds: dict[int, float] = defaultdict(float)
    for user, own in moments.items():
        for (start, _), (end, action) in pairwise(sorted(own)):
            if action in actions and end - start <= LONGEST_PAUSE:
                seconds[user] += (end - start).total_seconds()
    return seconds
