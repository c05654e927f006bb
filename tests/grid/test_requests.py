from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.rounds.portions import claim_portion, take_back
from tests.team import client_of


@pytest.fixture
def portion(team):
    team.open_first_round()
    return claim_portion(team.annotator)


def deliver(team, client, *writes, **more):
    body = {"user": team.annotator.user_id, "writes": writes, **more}
    return client.post(f"{team.url}save/", body, content_type="application/json")


def write(team, code):
    return {"id": uuid4().hex, "edits": [team.edit(team.words(7)[0], code).model_dump()]}


def test_viewing_writes_nothing(team, portion):
    client = client_of(team.lead.user)
    with CaptureQueriesContext(connection) as queries:
        for page in ("", f"portions/{portion.pk}/", "questions/", "rounds/", "export/"):
            assert client.get(team.url + page).status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_damaged_write_holds_up_no_other(team, portion):
    answer = deliver(team, client_of(team.annotator.user), {"id": "?"}, write(team, "X")).json()
    assert ["refused" in result for result in answer["results"]] == [True, False]
    assert [word["code"] for word in answer["words"]] == ["X"]


def test_nobody_elses_sign_in_can_deliver_a_persons_edits(team, portion, client):
    assert deliver(team, client, write(team, "X")).status_code == 401
    assert deliver(team, client_of(team.other.user), write(team, "X")).status_code == 401
    assert team.words(7)[0].state == "suggested"


def test_edits_to_a_portion_taken_back_are_kept_and_the_person_is_told(team, portion):
    take_back(portion, team.lead.user)
    answer = deliver(team, client_of(team.annotator.user), write(team, "X"), portions=[portion.pk])
    assert (answer.json()["gone"], team.words(7)[0].code) == ([portion.pk], "X")


def test_a_question_moves_to_the_answered_list_when_its_word_is_tagged(team, portion):
    team.send(team.annotator, team.edit(team.words(7)[0], None, defer=True, comment="<Which?>"))
    client = client_of(team.lead.user)

    def listed():
        pages = [client.get(f"{team.url}questions/{query}").text for query in ("", "?answered")]
        return ["&lt;Which?&gt;" in page for page in pages]

    assert listed() == [True, False]
    team.send(team.lead, team.edit(team.words(7)[0], "X"))
    assert listed() == [False, True]


def test_a_write_that_breaks_the_server_is_handed_back_with_its_word(team, portion, monkeypatch):
    monkeypatch.setattr("annotator.workflow.saving.after_tagging", lambda *_: 1 / 0)
    answer = deliver(team, client_of(team.annotator.user), write(team, "X")).json()
    assert "refused" in answer["results"][0]
    assert [word["state"] for word in answer["words"]] == ["suggested"]
