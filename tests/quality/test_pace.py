from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.quality.pace import paces
from annotator.quality.summaries import summarise
from annotator.rounds.loop import close_early
from annotator.rounds.portions import claim_portion
from tests.team import work


@pytest.fixture
def first(team):
    round_ = team.open_first_round()
    round_.opened_at = timezone.now() - timedelta(days=1)
    round_.save()
    return round_


def tag_at(team, round_, minutes, *, arriving=None):
    """Tags a word at each of these minutes. A poor connection may hold them all back."""
    words = [word for number in (7, 8) for word in team.words(number)]
    for word, minute in zip(words, minutes, strict=False):
        arrival = arriving or minute
        write, _ = team.send(team.annotator, team.edit(word, "X"), waited=60 * (arrival - minute))
        at = round_.opened_at + timedelta(minutes=arrival)
        team.project.actions.filter(key=write.id).update(at=at)


def pace(team):
    summarise(team.project)
    return paces(team.project, "user")[team.annotator.user_id]


@pytest.mark.parametrize("arriving", [None, 90])
def test_five_minutes_work_an_hour_away_and_five_more_make_ten(team, first, arriving):
    tag_at(team, first, [*range(6), *range(65, 71)], arriving=arriving)
    assert (pace(team).words, pace(team).minutes) == (12, 10)
    assert pace(team).minutes_per_thousand == pytest.approx(10_000 / 12)


def test_a_correction_is_a_last_tag_other_than_the_one_shown(team, first):
    one, two, three, four = team.words(7)[:4]
    team.send(team.annotator, *(team.edit(word, "SYM") for word in (one, two)))
    team.send(team.annotator, team.edit(two, two.code, version=1), team.edit(three, three.code))
    team.send(team.annotator, team.edit(four, "SYM", shown=None))
    assert pace(team)[:3] == (4, 3, 1)
    assert pace(team).corrections_per_thousand == pytest.approx(1000 / 3)


def test_a_closed_rounds_effort_stays_as_it_was(team, first):
    tag_at(team, first, range(4))
    before = pace(team)
    close_early(first, team.lead.user)
    team.send(team.lead, team.edit(team.words(7)[0], "SYM"))
    work()
    assert paces(team.project, "round") == {first.pk: before}


def test_an_open_rounds_effort_is_renewed_with_each_finished_portion(team, first):
    words = 0
    for _ in range(2):
        portion = claim_portion(team.annotator)
        for place in portion.places.all():
            team.confirm(place.sentence.number)
        work()
        words += portion.words
        assert paces(team.project, "round")[first.pk].words == words
