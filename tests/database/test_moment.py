"""Whichever two queries of a reader a change falls between, it shows whole or not at all."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.db import connection, connections

from annotator.accounts.tokens import make_token
from annotator.rounds.portions import claim_portion
from annotator.transfer.downloads import make, new_export
from annotator.transfer.selection import Choices
from annotator.workflow.writes import Recut
from tests.team import client_of

WORDS = re.compile(r'<span class="word .*?</span>|class="sentence')


def suggestions(team, client):
    return client.get(f"{team.url}suggestions/", {"sentence": team.sentence(7).pk}).json()


def portion(team, client):
    pk = team.sentence(7).places.get().portion_id
    return WORDS.findall(client.get(f"{team.url}portions/{pk}/").text)


def next_portion(team, client):
    return WORDS.findall(client.post(f"{team.url}portions/next/").text)


def export_by_api(team, client):
    address = f"/api/projects/{team.project.slug}/export?format=conllu&sentences=all"
    return client.get(address, headers={"Authorization": f"Bearer {team.token}"}).getvalue()


def stored_export(team, client):
    export = new_export(team.project, None, "conllu", Choices(sentences="all"))
    make(export)
    return export.sha256


@pytest.fixture
def elsewhere():
    """Runs a function on another connection."""
    with ThreadPoolExecutor(1) as other:
        yield lambda function: other.submit(function).result()
        other.submit(connections.close_all)


class Interruption:
    """Makes a change before the query of the given number, of those made without the lock."""

    def __init__(self, number, change):
        self.left, self.change, self.made, self.reading = number, change, None, []

    def __call__(self, execute, sql, *more):
        if "READ ONLY" in sql:
            self.reading = [*connection.atomic_blocks]
        if connection.atomic_blocks in ([], self.reading):
            if self.left == 0:
                self.made = self.change()
            self.left -= 1
        return execute(sql, *more)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("read", [suggestions, portion, next_portion, export_by_api, stored_export])
def test_a_reader_never_sees_half_of_a_change(team, elsewhere, read):
    team.open_first_round()
    team.token = make_token(team.annotator.user, "test")
    claim_portion(team.annotator)
    client, word = client_of(team.annotator.user), team.words(7)[2]

    def start_a_sentence():
        recut = Recut(do="break", token=word.token, form=word.form)
        write, _saved = team.send(team.annotator, recut=recut)
        # While the tagger has work waiting, no suggestions are given.
        team.project.jobs.all().delete()
        return write

    for number in count():
        team.project.jobs.all().delete()
        before = read(team, client)
        interruption = Interruption(number, lambda: elsewhere(start_a_sentence))
        with connection.execute_wrapper(interruption):
            seen = read(team, client)
        if not interruption.made:
            break
        after = read(team, client)
        assert before != after
        assert seen in (before, after), number
        team.send(team.annotator, undoes=interruption.made.id)
    assert number > 5
