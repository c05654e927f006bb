"""Walks every address as every kind of person. A view with no stated rule fails."""

import re

import pytest
from django.db import connection
from django.db.models import Value
from django.db.models.functions import Concat
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from annotator.accounts.models import User
from annotator.accounts.tokens import make_token
from annotator.api.operations import api
from annotator.projects.members import set_role
from annotator.projects.models import Project, Role
from annotator.tagsets.models import Tag
from tests.team import Team, client_of, work


def routes(resolver, prefix="/"):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern), getattr(pattern.callback, "rule", None)


ROUTES = dict(routes(get_resolver()))
ROLES = {role.name.lower(): role for role in Role}
OPERATIONS = {
    "get /api/projects": None,
    "post /api/projects": None,
    "get /api/projects/{slug}": Role.VIEWER,
    "post /api/projects/{slug}/imports": Role.LEAD,
    "get /api/projects/{slug}/jobs/{pk}": Role.LEAD,
    "post /api/projects/{slug}/tag": Role.VIEWER,
    "get /api/projects/{slug}/export": Role.VIEWER,
    "get /api/projects/{slug}/rounds": Role.VIEWER,
    "post /api/projects/{slug}/rounds": Role.LEAD,
    "get /api/projects/{slug}/rounds/{number}": Role.VIEWER,
    "post /api/projects/{slug}/rounds/{number}/close": Role.LEAD,
}


def test_every_address_states_its_rule():
    assert [route for route, rule in ROUTES.items() if not rule] == []
    pages = {route: rule for route, rule in ROUTES.items() if rule != "token"}
    assert [r for r, rule in pages.items() if ("<slug:slug>" in r) != (rule in ROLES)] == []


def test_only_these_addresses_are_open_to_strangers():
    names = {route.split("/")[1] for route, rule in ROUTES.items() if rule == "public"}
    links = {"start", "join", "reset"}
    assert names == {"sign-in", "sign-out", "health", "api", "translations.js", *links}


def test_no_token_gets_past_its_holders_role(team):
    team.open_first_round()
    members = [team.viewer, team.annotator]
    outsider = Team(slug="elsewhere").lead.user
    tokens = {user: make_token(user, "test") for user in (outsider, *(m.user for m in members))}
    paths = api.get_openapi_schema()["paths"]
    assert {f"{verb} {path}" for path in paths for verb in paths[path]} == OPERATIONS.keys()
    for operation, least in OPERATIONS.items():
        verb, path = operation.split()
        path = re.sub("{.*?}", "1", path.replace("{slug}", team.project.slug))
        assert client_of(team.lead.user).generic(verb.upper(), path).status_code == 401, operation
        statuses = {
            user: Client()
            .generic(verb.upper(), path, headers={"Authorization": f"Bearer {token}"})
            .status_code
            for user, token in tokens.items()
        }
        if least:
            assert statuses[outsider] == 404, operation
            for member in members:
                assert (statuses[member.user] == 403) == (member.role < least), operation


def test_a_removed_member_is_shut_out_at_once_and_their_work_stays(team):
    team.open_first_round()
    team.confirm(7)
    user, gold = team.annotator.user, team.export()
    page, header = client_of(user), {"Authorization": f"Bearer {make_token(user, 'test')}"}
    set_role(team.annotator, None)
    assert page.get(team.url).status_code == 404
    assert Client().get("/api/projects/corpus", headers=header).status_code == 404
    assert team.export() == gold
    assert team.project.actions.filter(user=user).exists()


@pytest.mark.parametrize("method", ["get", "post"])
def test_nobody_gets_past_their_role(team, method):
    team.open_first_round()
    stranger, outsider = Client(), client_of(Team(slug="elsewhere").lead.user)
    members = {member.role: client_of(member.user) for member in (team.viewer, team.annotator)}
    for route, rule in ROUTES.items():
        path = re.sub("<.*?>", "1", route.replace("<slug:slug>", team.project.slug))
        if rule == "signed in" or rule in ROLES:
            assert getattr(stranger, method)(path).url.startswith("/sign-in/"), route
        if rule in ROLES:
            assert getattr(outsider, method)(path).status_code == 404, route
            for role, client in members.items():
                refused = getattr(client, method)(path).status_code == 403
                assert refused == (role < ROLES[rule]), (route, role)


def test_every_page_keeps_markup_as_text_and_writes_nothing(db):
    markup = "<ins>'\""
    team = Team()
    first = team.open_first_round()
    team.finish_round(first)
    team.load(f"{markup}\tNOUN\n.\tPUNCT\n", gold=True, name=f"{markup}.tsv", format="vertical")
    word = team.words(41)[0]
    team.send(team.annotator, team.edit(team.words(41)[1], None, defer=True, comment=markup))
    work()
    tag = int(team.key("NOUN"))
    Tag.objects.filter(pk=tag).update(code=markup, name=markup, guideline=markup, examples=[markup])
    Project.objects.update(name=markup)
    User.objects.update(username=Concat("username", Value(markup)))
    document = team.project.documents.last()
    ids = {1, tag, word.token, first.portions.first().pk, document.pk, team.sentence(41).pk}
    client, escaped = client_of(team.lead.user), 0
    paths = {
        re.sub("<.*?>", str(pk), route.replace("<slug:slug>", team.project.slug))
        for route, rule in ROUTES.items()
        for pk in ids
        if rule != "token"
    }
    for path in sorted(paths):
        with CaptureQueriesContext(connection) as queries:
            response = client.get(path, {"form": markup})
        assert {query["sql"].lstrip("(").split()[0] for query in queries} <= {"SELECT"}, path
        if not response.streaming and re.search("html|svg", response["Content-Type"]):
            assert "<ins>" not in response.text, path
            escaped += response.text.count("&lt;ins&gt;") > 3
    assert escaped >= 5


def test_people_see_only_their_own_projects(team):
    page = client_of(Team(slug="elsewhere").lead.user).get("/").text
    assert "/p/elsewhere/" in page
    assert team.url not in page


def test_ids_of_another_project_lead_nowhere(team):
    portion = team.open_first_round().portions.first()
    other = Team(slug="elsewhere")
    client = client_of(other.lead.user)
    assert client.get(f"{other.url}portions/{portion.pk}/").status_code == 404
    assert client.get(f"{other.url}words/{team.words(7)[0].token}/").status_code == 404
    words = client.get(f"{other.url}suggestions/", {"sentence": team.sentence(7).pk}).json()[
        "words"
    ]
    assert words == []
