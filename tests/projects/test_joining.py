import pytest
from django.utils import timezone

from annotator.accounts.first_account import first_account_path
from annotator.accounts.models import User
from annotator.projects.models import Project, Role
from annotator.workflow.new_project import create_project
from tests.team import client_of, make_user

PASSWORD = "a long test password"


def account(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


def test_the_first_account_needs_the_link_which_works_once(db, client):
    project = create_project(Project(name="Early", language_code="km"), "", None)
    link = first_account_path()
    assert link not in client.get("/", follow=True).text
    assert client.post("/start/guess/", account("intruder")).status_code == 404
    client.post(link, account("lead"))
    assert client.post(link, account("second")).status_code == 404
    assert project.members.get(role=Role.LEAD).user == User.objects.get()


def test_an_invitation_gives_its_role_to_a_new_account_in_any_script(team, client):
    invitation = team.project.invitations.create(role=Role.VIEWER)
    client.post(invitation.get_absolute_url(), account("អ្នកអាន"))
    assert team.project.members.get(user__username="អ្នកអាន").role == Role.VIEWER
    assert client.get(team.url).status_code == 200


def test_an_invitation_never_lowers_a_role(team):
    link = team.project.invitations.create(role=Role.VIEWER).get_absolute_url()
    client_of(team.lead.user).post(link)
    assert team.project.members.get(user=team.lead.user).is_lead


def test_an_expired_invitation_lets_nobody_in(team, client):
    invitation = team.project.invitations.create(role=Role.LEAD, expires_at=timezone.now())
    assert client.post(invitation.get_absolute_url(), account("late")).status_code == 404


def test_a_removed_member_cannot_come_back_by_the_old_link(team):
    link = team.project.invitations.create(role=Role.ANNOTATOR).get_absolute_url()
    client_of(team.lead.user).post(f"{team.url}people/{team.annotator.pk}/", {"remove": ""})
    removed = client_of(team.annotator.user)
    assert [removed.post(link).status_code, removed.get(team.url).status_code] == [404, 404]


def test_the_last_lead_cannot_step_down(team):
    page = client_of(team.lead.user).post(
        f"{team.url}people/{team.lead.pk}/", {"role": 1}, follow=True
    )
    assert team.project.members.get(user=team.lead.user).is_lead
    assert page.status_code == 200


@pytest.fixture
def member(team, client):
    client.post(team.project.invitations.create(role=1).get_absolute_url(), account("Reader"))
    client.logout()


def test_names_are_matched_without_regard_to_case(member, client):
    assert client.post("/sign-in/", {"username": "reader", "password": PASSWORD}).url == "/"


def test_guessing_locks_one_name_however_it_is_spelt_and_not_the_classroom(member, client):
    for attempt in range(10):
        client.post("/sign-in/", {"username": ["Reader", "READER"][attempt % 2], "password": "x"})
    assert client.post("/sign-in/", {"username": "reader", "password": PASSWORD}).status_code == 429
    assert client.post("/sign-in/", {"username": "someone", "password": "x"}).status_code == 200


@pytest.mark.parametrize(
    ("made", "typed"), [("کاربر یک", "كاربر يك"), ("អ្នកអាន", "អ្នក\N{ZERO WIDTH SPACE}អាន")]
)
def test_a_name_is_the_same_from_any_keyboard(team, client, made, typed):
    link = team.project.invitations.create(role=1).get_absolute_url()
    client.post(link, account(made))
    client.logout()
    assert "has this name already" in client.post(link, account(typed)).text
    assert client.post("/sign-in/", {"username": typed, "password": PASSWORD}).url == "/"


def test_a_second_click_on_join_is_answered_in_words(team, client, monkeypatch):
    link = team.project.invitations.create(role=1).get_absolute_url()
    monkeypatch.setattr(User, "set_password", lambda user, password: make_user("reader"))
    assert "If that is you, sign in" in client.post(link, account("reader")).text


def test_a_null_character_in_the_first_name_is_refused(db, client):
    assert "Null characters" in client.post(first_account_path(), account("a\0")).text


def test_joining_and_changes_of_role_are_in_the_history(team):
    link = team.project.invitations.create(role=Role.ANNOTATOR).get_absolute_url()
    for member in (team.viewer, team.viewer, team.lead):
        client_of(member.user).post(link)
    lead = client_of(team.lead.user)
    lead.post(f"{team.url}people/{team.other.pk}/", {"remove": ""})
    history = lead.get(f"{team.url}history/").text
    assert history.count("Joined as annotator.") == 1
    assert "from annotator to none." in history
