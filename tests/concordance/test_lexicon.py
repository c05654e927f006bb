import re
from collections import Counter
from html import unescape

import pytest

from annotator.concordance import expressions, lexicon, views
from tests.concordance.reading import sheet
from tests.team import client_of
from tests.texts import FILIPINO, pairs, tagged


@pytest.mark.parametrize("few", [1, 100], ids=["a common tag", "a rare tag"])
def test_it_counts_each_word_by_tag_and_follows_corrections(team, monkeypatch, few):
    monkeypatch.setattr(expressions, "FEW", few)
    team.load("Aso/NOUN aso/PROPN aso/NOUN =/SYM\n", gold=True)
    team.load("aso aso\n", gold=False)
    team.send(team.annotator, team.edit(team.words(2)[0], "NOUN"))
    rows = [[word.lower(), *rest] for word, *rest in sheet(team, "lexicon")[1:]]
    assert rows == [
        ["aso", "NOUN", "3"],
        ["aso", "PROPN", "1"],
        ["aso", "", "1"],
        ["'=", "SYM", "1"],
    ]
    assert sheet(team, "lexicon", tag=team.key("SYM"))[1:] == [["'=", "SYM", "1"]]


@pytest.mark.parametrize("order", ["", "spelling"])
def test_its_pages_and_its_download_have_every_word_once_in_order(team, monkeypatch, order):
    monkeypatch.setattr(views, "ENTRIES", 7)
    monkeypatch.setattr(lexicon, "_AT_ONCE", 5)
    words = [form for line in FILIPINO[:12] for form, _ in pairs(line) if form.isalpha()]
    team.load(tagged(f"{form}/X" for form in words), gold=True, format="inline")
    counts = Counter(map(str.lower, words))
    client, shown, following = client_of(team.viewer.user), [], [f"?order={order}"]
    while following:
        page = client.get(f"{team.url}lexicon/{unescape(following[0])}").text
        shown += [form.lower() for form in re.findall(r'<bdi class="text"[^>]*>(.*?)<', page)]
        following = re.findall(r'href="([^"]*)">Next words', page)
    assert sorted(shown) == sorted(counts)
    assert shown == sorted(shown, key=str if order else lambda word: -counts[word])
    assert [row[0].lower() for row in sheet(team, "lexicon", order=order)[1:]] == shown


def test_an_empty_lexicon_says_what_to_do(team):
    assert "imported some text" in client_of(team.viewer.user).get(f"{team.url}lexicon/").text
