from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.team import client_of, work


def test_asking_between_rounds_waits_for_no_lock_and_gets_the_batch_once_it_opens(team):
    team.open_first_round()
    team.finish_round(team.project.rounds.get(number=1))
    client = client_of(team.annotator.user)
    address = reverse("next-portion", args=[team.project.slug])

    with CaptureQueriesContext(connection) as queries:
        assert "every 500ms" in client.post(address).text
    # Within a test, a transaction is a savepoint.
    assert not [query for query in queries if "SAVEPOINT" in query["sql"]]
    work()
    assert "data-sentence=" in client.post(address).text
