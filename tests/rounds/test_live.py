import pytest

from annotator.jobs.models import Lane
from annotator.jobs.running import run_next
from annotator.rounds import live
from annotator.rounds.examples import suggest
from annotator.rounds.portions import claim_portion
from annotator.workflow.project_settings import change_settings
from annotator.workflow.writes import Recut
from tests.team import client_of, work
from tests.texts import FILIPINO, tagged, untagged


@pytest.fixture
def seed(team):
    team.load(untagged(FILIPINO[:20]), gold=False)
    claim_portion(team.annotator)
    return team


def test_suggestions_start_after_the_first_sentence_of_the_seed(seed):
    work()
    assert {word.state for word in seed.words(2)} == {"blank"}
    seed.confirm(1)
    work()
    assert {word.state for word in seed.words(2)} == {"suggested"}
    assert seed.words(2)[-1].code == "PUNCT"


def test_a_lead_can_turn_them_off(seed):
    seed.confirm(1)
    work()
    change_settings(seed.lead, {"suggest_in_seed": False})
    assert {word.state for word in seed.words(2)} == {"blank"}


@pytest.mark.parametrize("restarted", [False, True])
def test_corrections_teach_the_rest_of_the_batch_and_leave_the_pretags(team, restarted):
    team.load(tagged(FILIPINO[:6]), gold=True)
    team.load("Naku , umulan .\n" * 10, gold=False)
    work()
    first = team.project.rounds.get(number=1)
    pretags = list(first.words.order_by("pk").values_list("pretag", "probability"))
    claim_portion(team.annotator)
    work()
    assert team.words(9)[0].code != "INTJ"
    for number in (7, 8):
        codes = zip(team.words(number), ["INTJ", "PUNCT", "VERB", "PUNCT"], strict=True)
        team.send(team.annotator, *(team.edit(word, code) for word, code in codes))
    if restarted:
        live._learners.clear()
    work()
    assert team.words(9)[0].code == "INTJ"
    assert list(first.words.order_by("pk").values_list("pretag", "probability")) == pretags


def test_a_sentence_that_is_recut_meanwhile_keeps_its_suggestions(team, monkeypatch):
    team.open_first_round()
    claim_portion(team.annotator)
    word = team.words(7)[0]

    def slowly(*arguments):
        team.send(team.annotator, recut=Recut(do="merge", token=word.token, form=word.form))
        return suggest(*arguments)

    monkeypatch.setattr(live, "suggest", slowly)
    run_next(Lane.QUICK)
    assert [word.state for word in team.words(7)[:2]] == ["blank", "suggested"]


def test_a_page_waits_for_one_run_of_the_tagger_and_not_for_later_ones(seed):
    def ask(**query):
        query["sentence"] = seed.sentence(3).pk
        return client_of(seed.annotator.user).get(f"{seed.url}suggestions/", query).json()

    seed.confirm(1)
    awaited = ask()["awaited"]
    work()
    seed.confirm(2)
    assert ask()["awaited"] > awaited
    assert {word["state"] for word in ask(awaited=awaited)["words"]} == {"suggested"}


def test_saves_that_arrive_while_it_learns_are_learnt_after_a_rest(seed, monkeypatch):
    seed.confirm(1)
    monkeypatch.setattr(live, "REST", 1e6)
    monkeypatch.setattr(live, "suggest", lambda *given: seed.confirm(2) and suggest(*given))
    work()
    assert seed.project.jobs.get().state == "queued"
