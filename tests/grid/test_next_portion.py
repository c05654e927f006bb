from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.team import client_of, work


def ask_without_locking(member):
    client = client_of(member.user)
    with CaptureQueriesContext(connection) as queries:
        page = client.post(reverse("next-portion", args=[member.project.slug])).text
    # Within a test, a transaction is a savepoint.
    assert not [query for query in queries if "SAVEPOINT" in query["sql"]]
    return page


def test_asking_in_an_open_round_with_nothing_free_waits_for_no_lock(team):
    team.open_first_round().portions.update(assignee=team.lead.user)
    assert "No other portion is free" in ask_without_locking(team.annotator)


def test_asking_between_rounds_waits_for_no_lock_and_gets_the_batch_once_it_opens(team):
    team.open_first_round()
    team.finish_round(team.project.rounds.get(number=1))
    assert "every 500ms" in ask_without_locking(team.annotator)
    work()
    address = reverse("next-portion", args=[team.project.slug])
    assert "data-sentence=" in client_of(team.annotator.user).post(address).text
