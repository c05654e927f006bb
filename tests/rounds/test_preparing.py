import pytest

from annotator.rounds import loop, opening, preparing
from annotator.rounds.portions import claim_portion
from annotator.workflow.project_settings import change_settings
from tests.team import Team, work
from tests.texts import FILIPINO, tagged


@pytest.fixture
def nearly_done(db, monkeypatch):
    """A round with one portion left, in a project that counts as large."""
    monkeypatch.setattr(loop, "WORTH_PREPARING", 10)
    monkeypatch.setattr(loop, "TRAINED_AHEAD", 0.3)
    monkeypatch.setattr(preparing, "QUICK_TO_TRAIN", 10)
    monkeypatch.setattr(preparing, "_prepared", {})
    team = Team(batch_size=200)
    first = team.open_first_round(end=80)
    for _ in range(first.portions.count() - 1):
        for place in claim_portion(team.annotator).places.all():
            team.confirm(place.sentence.number)
    work()
    return team


def open_second_round(team, monkeypatch):
    """Returns the round, and whether it had to wait for training."""
    trainings = []
    train = opening.train
    monkeypatch.setattr(opening, "train", lambda *a, **k: trainings.append(1) or train(*a, **k))
    team.finish_round(team.project.rounds.get(number=1))
    work()
    return team.project.rounds.get(number=2, state="open"), bool(trainings)


def gold_forms(team):
    return {item.rpartition("/")[0].lower() for item in team.export().split()}


def test_the_next_round_opens_without_training_and_knows_all_the_gold(nearly_done, monkeypatch):
    before = len(gold_forms(nearly_done))
    second, waited = open_second_round(nearly_done, monkeypatch)
    assert not waited
    assert second.lexicon_size == len(gold_forms(nearly_done)) > before
    assert second.trained_words == nearly_done.gold_words


@pytest.mark.parametrize(
    "upset",
    [
        lambda team: preparing._prepared.clear(),
        lambda team: team.load(tagged(FILIPINO[90:93]), gold=True),
        lambda team: change_settings(team.lead, {"tagger": "mle"}),
    ],
    ids=["restart", "import", "another tagger"],
)
def test_what_was_prepared_is_not_used_after_a(nearly_done, monkeypatch, upset):
    upset(nearly_done)
    second, waited = open_second_round(nearly_done, monkeypatch)
    assert waited
    assert second.trained_words == nearly_done.gold_words
