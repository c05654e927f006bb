import pytest
from django.db import connection

from annotator.quality import practice
from annotator.quality.searching import search
from annotator.rounds.loop import close_early
from taggers.progress import no_progress
from tests.quality.steps import tag
from tests.team import client_of, work
from tests.texts import FILIPINO, tagged


def steps(client, address):
    """Instructions that SQLite runs for a page. Unlike its time, that is the same in every run."""
    ticks = []
    connection.connection.set_progress_handler(lambda: ticks.append(1), 1)
    try:
        assert client.get(address).status_code == 200
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(ticks)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts SQLite's instructions")
def test_no_page_costs_more_in_a_larger_corpus(double):
    team = double
    tag(team, team.annotator, 7)
    tag(team, team.other, 7, {0: "X"})
    close_early(team.project.rounds.get(number=1), team.lead.user)
    work()
    search(team.project, no_progress)
    practice.add_portion(team.lead)
    client = client_of(team.lead.user)
    paths = ["", "agreement/", "adjudicate/", "errors/", "practice/"]
    paths = [f"quality/{path}" for path in (*paths, f"people/{team.other.user_id}/")]
    paths += ["rounds/", "rounds/?level=1", "rounds/1/", "rounds/effort.csv"]
    before = {path: steps(client, team.url + path) for path in paths}
    team.load(tagged(FILIPINO * 4), gold=True, name="more.txt")
    grown = {path: steps(client, team.url + path) - before[path] for path in paths}
    # Reading each of the new sentences even once would take thousands.
    assert {path: more for path, more in grown.items() if more > 300} == {}
