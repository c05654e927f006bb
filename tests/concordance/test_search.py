import re
from html import unescape
from urllib.parse import parse_qsl

import pytest
from django.db import connection

from annotator.concordance import expressions, paging, search, views
from annotator.concordance.search import Search
from annotator.corpus.models import Layer, Sentence
from annotator.database.statistics import fix_statistics
from annotator.tagsets.tree import TagTree
from annotator.workflow.writes import Edit
from tests.concordance.reading import found, lines_on, numbers, pages, sheet
from tests.team import Team, client_of, work
from tests.texts import FILIPINO, KHMER, pairs, tagged, untagged

ZWJ, ZWNJ = "\N{ZERO WIDTH JOINER}", "\N{ZERO WIDTH NON-JOINER}"
TEXT = [
    "Ang/DET aso/NOUN ay/PART tumakbo/VERB",
    "May/VERB aso/NOUN ako/PRON",
    "Si/DET Aso/PROPN ang/DET kasama/NOUN",
    "Bumili/VERB ng/ADP baso/NOUN",
]


@pytest.fixture
def small(db):
    team = Team(seed_size=10_000, suggest_in_seed=False)
    team.load(tagged(TEXT), gold=True, name="stories.txt")
    team.load("Nasaan ang aso ?\nWala ang aso .\n", gold=False, name="talk.txt")
    return team


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"form": " ASO "}, [1, 2, 3, 5, 6]),
        ({"form": "aso", "match": "endswith"}, [1, 2, 3, 4, 5, 6]),
        ({"form": "ka", "match": "startswith"}, [3]),
        ({"form": "um", "match": "contains"}, [1, 4]),
        ({"form": "%", "match": "contains"}, []),
        ({"form": "aso", "tag": "NOUN"}, [1, 2]),
        ({"tag": "VERB"}, [1, 2, 4]),
        ({"form": "aso", "before": "ANG"}, [1, 5, 6]),
        ({"before": "ang", "tag": "NOUN"}, [1, 3]),
        ({"before": "ang", "after": "?"}, [5]),
        ({"after": "aso", "after_tag": "PROPN"}, [3]),
        # The last word of one sentence is not before the first of the next.
        ({"before": "tumakbo"}, []),
        ({"tag": "NOUN", "before_tag": "DET", "after_tag": "PART"}, [1]),
        ({"after_tag": "PRON"}, [2]),
        ({"form": "aso", "status": "gold"}, [1, 2, 3]),
        ({"form": "aso", "status": "unchecked"}, [5, 6]),
        ({"form": "aso", "status": "imported"}, [1, 2, 3]),
        ({"form": "aso", "doc-title": "talk"}, [5, 6]),
        ({"doc-title": "talk"}, [5] * 4 + [6] * 4),
    ],
    ids=str,
)
def test_conditions(small, query, expected):
    query = {name: small.key(value) if "tag" in name else value for name, value in query.items()}
    assert sorted(numbers(small, **query)) == expected


def test_by_status_and_annotator(small):
    small.send(small.annotator, small.edit(small.words(5)[2], "NOUN"))
    small.send(small.other, small.edit(small.words(6)[2], None, defer=True))
    assert found(small, by=small.annotator.user_id) == [(5, "aso", "NOUN")]
    assert numbers(small, status="typed") == [5]
    assert numbers(small, status="deferred") == [6]
    assert numbers(small, status="deferred", by=small.annotator.user_id) == []


@pytest.mark.parametrize(
    ("by", "query", "expected"),
    [
        ("before", {"form": "aso"}, [1, 5, 6, 2, 3]),
        ("after", {"form": "aso"}, [6, 5, 2, 3, 1]),
        ("tag", {"form": "aso"}, [5, 6, 1, 2, 3]),
        ("word", {"status": "gold", "form": "um", "match": "contains"}, [4, 1]),
    ],
)
def test_sorting_holds_across_pages(small, monkeypatch, by, query, expected):
    monkeypatch.setattr(views, "LINES", 1)
    monkeypatch.setattr(paging, "MORE_LINES", 2)
    assert numbers(small, sort=by, **query) == expected


@pytest.mark.parametrize(
    ("language", "stored", "typed"),
    [
        ("fa", "یک", "\N{ARABIC LETTER YEH}\N{ARABIC LETTER KAF}"),
        ("fa", f"می{ZWNJ}رود", "میرود"),
        ("si", f"ශ්{ZWJ}රී", "ශ්රී"),
        ("km", "ក្រៅ_ពី", "ក្រៅពី"),
        ("fil", "<b>&", "<b>&"),
    ],
)
def test_other_spellings_find_the_word_as_it_is_stored(db, language, stored, typed):
    team = Team(language=language)
    team.load(f"{stored}\tX\n.\tPUNCT\n", gold=True, format="vertical")
    assert found(team, form=typed) == [(1, stored, "X")]
    assert sheet(team, "lexicon", form=typed)[1:] == [[stored, "X", "1"]]


def test_a_tag_finds_its_subtree_merged_tags_and_compounds(db):
    team = Team(tagset="filipino-mgnn")
    team.load("aso/NNC Ana/NNP dahil/RBW_CCP na/CCP TV/NNCA\n", gold=True)

    def forms(code):
        return {form for _number, form, _code in found(team, tag=keys[code])}

    tree = TagTree.of(team.project)
    keys = {**tree.by_code, "noun": [*tree.lineage(tree.by_code["NNC"])][-1]}
    assert forms("noun") == {"aso", "Ana", "TV"}
    assert forms("RBW") == forms("RBW_CCP") == {"dahil"}
    assert forms("CCP") == {"dahil", "na"}
    team.project.tags.filter(code="NNP").update(merged_into=keys["CCP"])
    assert forms("CCP") == forms("NNP") == {"dahil", "na", "Ana"}
    assert forms("noun") == {"aso", "TV"}
    assert sheet(team, "lexicon", form="ana")[1:] == [["Ana", "CCP", "1"]]


def test_each_square_of_the_confusion_matrix_leads_to_its_words_even_after_changes(team):
    round_ = team.open_first_round()
    team.finish_round(round_)
    work()
    page = unescape(client_of(team.viewer.user).get(f"{team.url}rounds/1/").text)
    counts = {query: int(n) for query, n in re.findall(r'search/\?([^"]+)">(\d+)</a>', page)}
    for place in round_.portions.first().places.all():
        team.send(team.lead, *(team.edit(word, "X") for word in team.words(place.sentence.number)))
    assert len(counts) > 3
    for query, words in counts.items():
        assert len(found(team, **dict(parse_qsl(query)))) == words
    assert len(found(team, round=1)) == sum(counts.values())
    assert {form.lower() for _, form, _ in found(team, round=1, form="ang")} == {"ang"}


def test_a_square_at_a_higher_level_leads_to_all_the_compounds_that_it_counts(db):
    team = Team(tagset="filipino-mgnn", seed_size=2, batch_size=2)
    team.load("bukas/RBW_CCP noon/RBD_CCP\n", gold=True)
    team.load("bukas noon\n", gold=False)
    work()
    words = zip(team.words(2), ("RBW_CCP", "RBD_CCP"), strict=True)
    team.send(team.annotator, *(team.edit(word, code) for word, code in words))
    work()
    page = unescape(client_of(team.viewer.user).get(f"{team.url}rounds/1/?level=1").text)
    (query,) = re.findall(r'search/\?([^"]+)">2</a>', page)
    assert numbers(team, **dict(parse_qsl(query))) == [2, 2]


@pytest.mark.parametrize("sort", ["", "after"])
def test_small_steps_find_every_match_once(team, monkeypatch, sort):
    monkeypatch.setattr(expressions, "FEW", 5)
    for name, value in (("FIRST_CANDIDATES", 5), ("CANDIDATES", 40), ("SORTED_AT_ONCE", 30)):
        monkeypatch.setattr(paging, name, value)
    team.load(tagged(FILIPINO[:20]), gold=True)
    team.load(untagged(FILIPINO[20:30]), gold=False)
    words = [(n, form) for n, line in enumerate(FILIPINO[:30], 1) for form, _ in pairs(line)]
    everything = found(team, form="a", match="contains", sort=sort)
    assert sorted(line[:2] for line in everything) == sorted(
        word for word in words if "a" in word[1].lower()
    )
    unchecked = found(team, status="unchecked", sort=sort)
    assert sorted(line[:2] for line in unchecked) == sorted(word for word in words if word[0] > 20)


def test_few_matches_that_lie_far_apart_are_sorted_together(small, monkeypatch):
    scan = Search._scan
    monkeypatch.setattr(
        Search, "_scan", lambda self, wanted, after, _: scan(self, wanted, after, 2)
    )
    assert numbers(small, form="aso", sort="before") == [1, 5, 6, 2, 3]
    assert "sorted among" not in "".join(pages(small, form="aso", sort="before"))


def test_a_result_that_is_sorted_in_parts_says_where_each_ends(small, monkeypatch):
    monkeypatch.setattr(paging, "SORTED_AT_ONCE", 3)
    first, second = pages(small, form="aso", sort="before")
    assert first.index("sorted among") < first.index("<bdi>aso") < first.index("starts again")
    assert (len(lines_on(first)), len(lines_on(second))) == (3, 2)
    assert "starts again" not in second


def test_a_tag_without_gold_is_the_suggestion_that_a_word_shows(team, monkeypatch):
    monkeypatch.setattr(views, "LINES", 2)
    monkeypatch.setattr(search, "_READ_AT_ONCE", 17)
    team.open_first_round()
    noun = team.key("NOUN")
    assert "status=unchecked" in next(pages(team, tag=noun))
    shown = [line for line in found(team, status="unchecked") if line[2] == "NOUN"]
    assert len(shown) > 2
    assert found(team, tag=noun, status="unchecked") == shown
    number, form, _code = shown[0]
    assert shown[0] in found(team, tag=noun, status="unchecked", form=form)
    Sentence.objects.filter(pk=team.sentence(number).pk).update(blind=True, sealed=True)
    assert number not in numbers(team, tag=noun, status="unchecked")


def test_a_disputed_word_is_found_by_either_persons_tag_once_both_have_finished(small):
    sentence = Sentence.objects.filter(pk=small.sentence(2).pk)
    words = small.words(2)
    sentence.update(double=True)
    second = [
        Edit(token=word.token, tag=small.key(code), version=0, layer=Layer.SECOND)
        for word, code in zip(words, ("VERB", "ADJ", "PRON"), strict=True)
    ]
    small.send(small.lead, *second)
    for code in ("NOUN", "ADJ", "PRON"):
        assert numbers(small, tag=small.key(code), status="unchecked") == [2]
    sentence.update(sealed=True)
    assert numbers(small, tag=small.key("ADJ"), status="unchecked") == []


def test_correcting_the_lines_on_a_page_skips_none_of_the_next(db):
    team = Team()
    team.load(tagged(["ang/DET aso/NOUN"] * 30), gold=True)
    results = pages(team, tag=team.key("NOUN"))
    first = [number for number, *_ in lines_on(next(results))]
    team.send(team.annotator, *(team.edit(team.words(number)[1], "X") for number in first))
    assert first + [number for number, *_ in lines_on(next(results))] == list(range(1, 31))


def test_nothing_hidden_or_of_another_project_is_found(small):
    other = Team(slug="elsewhere")
    other.load(tagged(TEXT), gold=True)
    hidden = [small.words(1)[1].token, other.words(1)[1].token]
    Sentence.objects.filter(pk=small.sentence(1).pk).update(blind=True, sealed=True)
    small.project.documents.filter(title__contains="talk").update(visible=False)
    assert sorted(numbers(small, form="aso")) == [2, 3]
    assert sorted(row[1] for row in sheet(small, "search", form="aso")[1:]) == ["2", "3"]
    pending = {"pending": " ".join(map(str, [*hidden, small.words(2)[1].token]))}
    page = client_of(small.viewer.user).post(f"{small.url}search/lines/?form=aso", pending).text
    assert lines_on(page) == [(2, "aso", "NOUN")]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"tag": "999999"}, "Tag: That tag is not in"),
        ({"before_tag": "9" * 30}, "Tag before: "),
        ({"form": "a\0"}, "Word: Null characters"),
        ({"round": "3"}, "Only a round that has closed"),
        ({"form": "aso", "doc-from": "May"}, "Write a date as"),
        ({"form": "none"}, "No word matches"),
        ({}, "Type a word or choose a tag"),
    ],
    ids=str,
)
def test_a_search_without_lines_says_why(small, query, message):
    (page,) = pages(small, **query)
    assert message in page
    assert lines_on(page) == []


def test_words_and_tags_stay_text_on_the_page(db):
    team = Team(tagset="")
    team.load("<i1>\tA\n<i2>\t<i3>\n<i4>\tA\n", gold=True, format="vertical")
    (page,) = pages(team, form="<i2>")
    assert lines_on(page) == [(1, "<i2>", "<i3>")]
    assert not re.search(r"<i\d>", page)


def test_a_viewer_can_search_but_not_change(small):
    (page,) = pages(small, small.viewer, form="aso")
    assert len(lines_on(page)) == 5
    assert "data-save" not in page
    assert 'id="retag"' not in page


def test_the_download_has_every_match_and_keeps_text_as_text(db):
    team = Team()
    team.load("=1+1\tSYM\n007\tNUM\n-ng\tPART\n\n" * 30, gold=True, name="@sums.tsv")
    header, *rows = sheet(team, "search", form="007")
    assert header == ["Document", "Sentence", "Before", "Word", "After", "Tag"]
    assert rows[0][0].startswith("'@sums")
    assert [row[1:] for row in rows] == [
        [str(number), "'=1+1", "'007", "'-ng", "NUM"] for number in range(1, 31)
    ]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's machine")
@pytest.mark.parametrize(
    "query",
    [{"form": "ខ្ញុំ"}, {"tag": "NOUN"}, {"before": "ទៅ"}, {"status": "unchecked"}],
    ids=str,
)
def test_the_work_of_a_page_does_not_grow_with_the_corpus(db, query):
    fix_statistics()
    team = Team(language="km", seed_size=1_000_000)
    query = {name: team.key(value) if name == "tag" else value for name, value in query.items()}
    steps = []
    for copies in (30, 150):
        team.load(tagged(KHMER * copies), gold=True, name=f"{copies}.txt")
        client, ticks = client_of(team.viewer.user), []
        connection.connection.set_progress_handler(lambda ticks=ticks: ticks.append(1), 100)
        client.get(f"{team.url}search/", query)
        connection.connection.set_progress_handler(None, 0)
        steps.append(len(ticks))
    assert steps[1] < 1.2 * steps[0]
