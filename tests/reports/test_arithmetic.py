import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix

from annotator.reports.breakdown import Group, Label, part_of
from annotator.reports.confusion import MOST_TAGS, Confusions
from annotator.reports.fall import explain_fall
from annotator.reports.intervals import fell_beyond_chance, interval
from annotator.rounds.figures import Share

NOUN, VERB = Label("N", 1), Label("V", 2)
LABELS = st.sampled_from([NOUN, VERB, Label("A", 3)])
GROUPS = st.lists(
    st.builds(Group, st.booleans(), LABELS, LABELS, st.integers(1, 30)),
    min_size=1,
)


def fall_of(earlier, later):
    """The first two groups are one document, and the rest another."""
    documents = {1: part_of(later[:2]), 2: part_of(later[2:])}
    return explain_fall(earlier, later, documents, lambda label: label.code)


@settings(max_examples=30)
@given(st.integers(0, 5000), st.integers(0, 500))
def test_the_interval_is_wilsons(right, wrong):
    assume(right + wrong)
    ends = binomtest(right, right + wrong).proportion_ci(method="wilson")
    assert interval(Share(right, right + wrong)) == pytest.approx([100 * e for e in ends], abs=1e-9)


def test_the_same_fall_is_chance_on_few_words_and_not_on_many():
    assert not fell_beyond_chance(Share(95, 100), Share(90, 100))
    assert fell_beyond_chance(Share(950, 1000), Share(900, 1000))


def test_a_fall_worked_out_by_hand():
    # 90 known words, all right, and 10 unknown, half right: 95%.
    earlier = [Group(True, VERB, VERB, 90)]
    earlier += [Group(False, NOUN, NOUN, 5), Group(False, VERB, NOUN, 5)]
    # 70 known, 7 of them wrong, and 30 unknown, still half right: 78%.
    later = [Group(True, VERB, VERB, 63), Group(True, NOUN, VERB, 7)]
    later += [Group(False, NOUN, NOUN, 15), Group(False, VERB, NOUN, 15)]
    fall = fall_of(earlier, later)
    causes = (fall.points, fall.more_unknown, fall.on_known, fall.on_unknown)
    assert causes == pytest.approx((17, 10, 7, 0))
    assert fall.documents == [(2, 13.5), (1, 3.5)]
    assert fall.tags == [("N", 10), ("V", 7)]
    assert fall_of(later, earlier) is None


@given(GROUPS, GROUPS)
def test_causes_documents_and_tags_each_add_up_to_the_fall(one, other):
    fall = fall_of(one, other) or fall_of(other, one)
    assume(fall)
    sums = [sum(points for _, points in parts) for parts in (fall.documents, fall.tags)]
    sums.append(fall.more_unknown + fall.on_known + fall.on_unknown)
    assert sums == pytest.approx([fall.points] * 3, abs=1e-9)


@settings(max_examples=20)
@given(GROUPS)
@pytest.mark.filterwarnings("ignore:A single label")
def test_the_matrix_matches_another_implementation(groups):
    gold, pretags = ([getattr(g, side).code for g in groups] for side in ("gold", "pretag"))
    expected = confusion_matrix(gold, pretags, sample_weight=[group.words for group in groups])
    assert [row[1:] for row in Confusions(groups).rows("")[1:]] == expected.tolist()


def test_two_hundred_tags_fit_a_page_and_no_error_is_lost():
    tags = [Label(f"T{number}", number) for number in range(200)]
    groups = [Group(True, tags[n - 1], tags[n], n) for n in range(1, 200)]
    squares = Confusions([*groups, *(Group(True, tag, tag, 999) for tag in tags)]).squares()
    assert len(squares) == len(squares[0]) == MOST_TAGS + 1
    assert squares[0][0].gold == tags[198]
    assert sum(s.words for row in squares for s in row if s.shade) == sum(range(200))
