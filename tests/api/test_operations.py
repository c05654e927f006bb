import io

import pytest
from django.test import Client

from annotator.accounts.models import ApiToken
from annotator.accounts.tokens import make_token
from annotator.rounds.figures import Figures
from tests.team import client_of, make_user, work
from tests.texts import FILIPINO, pairs, tagged, untagged

JSON = "application/json"


def script_of(user):
    return Client(headers={"Authorization": f"Bearer {make_token(user, 'script')}"})


def upload(script, text, kind):
    file = io.BytesIO(text.encode())
    file.name = f"{kind}.txt"
    job = script.post("/api/projects/news/imports", {"files": file, "kind": kind}).json()
    work()
    return script.get(f"/api/projects/news/jobs/{job['id']}").json()


def test_a_script_makes_a_project_imports_and_exports(db):
    script = script_of(make_user("lead"))
    fields = {"name": "News", "language": "fil", "tagset": "universal", "seed_size": 20}
    made = script.post("/api/projects", {**fields, "batch_size": 30}, JSON)
    assert (made.status_code, made.json()["slug"], made.json()["role"]) == (201, "news", "lead")
    assert upload(script, tagged(FILIPINO[:9]), "gold")["state"] == "done"
    assert "Imported" in upload(script, untagged(FILIPINO[9:40]), "text")["message"]
    exported = script.get("/api/projects/news/export", {"format": "inline"})
    assert exported.getvalue().decode() == tagged(FILIPINO[:9])
    (listed,) = script.get("/api/projects").json()
    assert listed["gold_words"] == len(tagged(FILIPINO[:9]).split())
    assert script.post("/api/projects/news/rounds").json()["state"] == "preparing"
    work()
    assert script.post("/api/projects/news/rounds/1/close").json()["state"] == "closed"
    states = [round_["state"] for round_ in script.get("/api/projects/news/rounds").json()]
    assert states == ["closed", "closed", "open"]


def test_a_rounds_figures_are_those_of_the_log(team):
    first = team.open_first_round()
    team.finish_round(first)
    figures = script_of(team.viewer.user).get("/api/projects/corpus/rounds/1").json()["figures"]
    logged = Figures(**first.figures).overall
    assert logged.words >= 40
    assert figures["overall"] == {**logged._asdict(), "percent": logged.percent}


def test_text_is_tagged_with_the_newest_model(team):
    script, body = script_of(team.viewer.user), {"text": untagged(FILIPINO[:1])}
    assert "no model yet" in script.post("/api/projects/corpus/tag", body, JSON).json()["detail"]
    team.open_first_round()
    (words,) = script.post("/api/projects/corpus/tag", body, JSON).json()["sentences"]
    assert [(word["form"], word["tag"]) for word in words] == pairs(FILIPINO[0])


@pytest.mark.parametrize(
    ("fields", "fault"),
    [({"language": "no such"}, "language:"), ({"batch_size": 0}, "batch_size:")],
)
def test_bad_input_is_named(db, fields, fault):
    script = script_of(make_user("lead"))
    answer = script.post("/api/projects", {"name": "News", "language": "km", **fields}, JSON)
    assert answer.status_code == 400
    assert answer.json()["detail"].startswith(fault)


def test_a_refusal_reads_as_it_does_on_the_page(team):
    answer = script_of(team.lead.user).get("/api/projects/corpus/export")
    assert answer.status_code == 400
    assert "nothing to export" in answer.json()["detail"]


def test_a_token_is_shown_once_and_works_until_its_holder_revokes_it(team):
    page = client_of(team.viewer.user)
    secret = page.post("/account/tokens/", {"name": "nightly"}).context["secret"]
    assert secret not in page.get("/account/tokens/").text + str(list(ApiToken.objects.values()))
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    client_of(team.lead.user).post(revoke)
    assert script.get("/api/projects").status_code == 200
    page.post(revoke)
    assert script.get("/api/projects").status_code == 401


def test_the_openapi_page_has_every_operation_and_loads_nothing_from_elsewhere(client):
    page = client.get("/api/docs").text
    for path, verbs in client.get("/api/openapi.json").json()["paths"].items():
        assert all(f"<code>{verb.upper()} {path}</code>" in page for verb in verbs)
    assert "add_tags" in page
    assert "[[TaggedWord]]" in page
    assert "https://" not in page
