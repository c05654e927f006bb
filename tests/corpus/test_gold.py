from collections import Counter

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotator.corpus.gold import gold_of
from annotator.corpus.models import How, Layer, Token, Usage
from annotator.rounds.models import Portion
from annotator.tagsets.tree import Node, TagTree

NOUN, COMMON, VERB = 1, 2, 3
TREE = TagTree(
    [Node(1, "N"), Node(2, "NNC", parent_id=1, level=2), Node(3, "V")], ["a", "b"], 2, ""
)
MAIN, SECOND, RULING = Layer


@pytest.mark.parametrize(
    ("words", "double", "gold"),
    [
        ([{MAIN: VERB}, {}, {MAIN: None}], False, [VERB, None, None]),
        ([{MAIN: VERB}], True, [None]),
        ([{MAIN: VERB, SECOND: VERB}, {MAIN: VERB, SECOND: NOUN}], True, [None, None]),
        ([{MAIN: VERB, SECOND: NOUN, RULING: COMMON}], True, [COMMON]),
        ([{MAIN: COMMON, SECOND: NOUN}], True, [NOUN]),
    ],
)
def test_gold_follows_from_the_layers(words, double, gold):
    assert gold_of(words, TREE, double=double) == gold


STEPS = st.tuples(
    st.integers(5, 9),
    st.integers(0, 4),
    st.sampled_from(["X", "SYM", "defer", "clear", "undo", "all"]),
)


@pytest.fixture
def started(team):
    team.open_first_round(end=12)
    return team


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=st.lists(STEPS, min_size=3, max_size=12))
def test_stored_gold_and_counts_equal_a_recount_after_any_edits(started, steps):
    team, writes = started, []
    with transaction.atomic():
        for number, index, step in steps:
            if step == "all":
                writes.append(team.confirm(number)[0])
            elif step != "undo":
                code = step if step.isupper() else None
                edit = team.edit(team.words(number)[index], code, defer=step == "defer")
                writes.append(team.send(team.annotator, edit)[0])
            elif writes:
                writes.append(
                    team.send(team.annotator, undoes=writes.pop(index % len(writes)).id)[0]
                )
        assert_consistent(team)
        transaction.set_rollback(True)


def assert_consistent(team):
    tokens = list(Token.objects.prefetch_related("annotations").select_related("sentence"))
    undecided = set()
    for token in tokens:
        history = sorted(token.annotations.all(), key=lambda annotation: annotation.version)
        assert [a.current for a in history] == [a is history[-1] for a in history]
        assert token.gold_id == (history[-1].tag_id if history else None)
        if not history or history[-1].how == How.CLEARED:
            undecided.add(token.sentence_id)
    gold = [token for token in tokens if token.gold_id]
    assert team.gold_words == len(gold)
    stored = Usage.objects.exclude(count=0).values_list("word_type", "tag", "count")
    assert {(w, t): n for w, t, n in stored} == Counter((t.word_type_id, t.gold_id) for t in gold)
    by_sentence = Counter(token.sentence_id for token in gold)
    assert all(token.sentence.gold_words == by_sentence[token.sentence_id] for token in tokens)
    for portion in Portion.objects.filter(round__state="open"):
        finished = portion.places.exclude(sentence__in=undecided)
        assert portion.finished_words == sum(place.sentence.words for place in finished)
