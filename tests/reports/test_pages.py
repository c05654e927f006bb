import csv
import html
import io
import re
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.quality.models import Summary
from annotator.quality.templatetags.figures import share
from annotator.reports.round_table import round_table
from annotator.rounds.figures import Share
from annotator.rounds.loop import close_early
from annotator.tagsets.models import TagSet
from taggers.catalog import NAMES
from tests.team import Team, client_of, work
from tests.texts import tagged

TITLE = '=HYPERLINK("x")<b>'
SEED = ["පොත/NNC ගියා/VFM කොළඹ/NNP ./FS"] * 12


def correct(team, *sentences):
    """The open round's sentences get these tags, and it closes."""
    round_ = team.project.rounds.get(state="open")
    numbers = sorted(round_.portions.values_list("places__sentence__number", flat=True))
    for number, codes in zip(numbers, sentences, strict=False):
        words = zip(team.words(number), codes.split(), strict=False)
        team.send(team.annotator, *(team.edit(word, code) for word, code in words))
    close_early(round_, team.lead.user)


@pytest.fixture
def two_rounds(db):
    """The pre-tags are the seed's. Round 1 is all right, and round 2 has 5 of 8 right."""
    team = Team(tagset="sinhala-level2", language="si", batch_size=8)
    team.load(tagged(SEED), gold=True)
    team.load("පොත ගියා කොළඹ .\n" * 4, gold=False, name=f"{TITLE}.txt")
    work()
    correct(team, "NNC VFM NNP FS", "NNC VFM NNP FS")
    work()
    correct(team, "NNP VFM NNP FS", "NNP JJ NNP FS")
    team.get = lambda path: client_of(team.viewer.user).get(f"{team.url}rounds/{path}")
    return team


def work_at(team, level):
    TagSet.objects.filter(pk=team.project.pk).update(working_level=level)
    team.project.refresh_from_db()


def table(response):
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_a_level_merges_tags_whether_or_not_the_summary_is_stored_yet(two_rounds):
    for stored in (2, 3):
        assert Summary.objects.count() == stored
        for level, right in ((None, 5), (1, 7), (2, 5)):
            shares = [row.figures.overall for row in round_table(two_rounds.project, level)]
            assert shares == [(8, 8), (right, 8)]
        work()
    assert table(two_rounds.get("accuracy.csv?level=1"))[2][:2] == ["2", "87.5"]
    assert ">88%<" in two_rounds.get("2/?level=1").text


def test_a_rounds_page_explains_its_fall_and_links_to_the_words(two_rounds):
    team = two_rounds
    assert 'id="fall"' not in team.get("1/").text
    page = team.get("2/")
    assert "fell by 37.50 points since round 1" in page.text
    assert page.context["fallen_tags"] == [("NNP", 25), ("JJ", 12.5)]
    proper = page.context["tags"][0]
    assert (proper.label.code, proper.part.overall, proper.precision) == ("NNP", (2, 4), (2, 2))
    link = f"&pretag={team.key('NNC')}&tag={team.key('NNP')}"
    addresses = map(html.unescape, re.findall(r'href="([^"]*)">2<', page.text))
    (address,) = (address for address in addresses if address.endswith(link))
    assert client_of(team.viewer.user).get(address).text.count("පොත</") >= 2


def test_later_edits_and_renames_leave_a_round_as_it_was(two_rounds):
    team = two_rounds
    work()
    paths = ("accuracy.csv", "growth.csv", "effort.csv", "2/confusion.csv", "2/tags.csv")
    before = [team.get(path).content for path in paths]
    team.send(team.lead, team.edit(team.words(15)[0], "NNC"))
    team.project.tags.filter(code="NNP").update(code="NAME")
    work()
    assert [team.get(path).content for path in paths] == before


def test_downloads_keep_text_as_text_and_figures_as_numbers(two_rounds):
    team = two_rounds
    (_, (title, *figures)) = table(team.get("2/documents.csv"))
    assert (title.startswith(f"'{TITLE}"), figures) == (True, ["8", "3", "62.5", "62.5", "", "0.0"])
    assert "<b>" not in team.get("2/").text
    assert [row[:3] for row in table(team.get("growth.csv"))[1:]] == [
        ["1", "56", "4"],
        ["2", "64", "4"],
    ]
    work()
    assert table(team.get("effort.csv"))[2][1] == "375.0"


def test_every_chart_is_an_image_whose_labels_are_text(two_rounds):
    team = two_rounds
    second = team.project.rounds.get(number=2)
    next(node for node in second.tag_tree["nodes"] if node["code"] == "NNP")["code"] = "නාම<&"
    second.save()
    labels = {
        "accuracy": "All words",
        "growth": "Lexicon",
        "effort": "Round",
        "2/confusion": "නාම<&",
    }
    for path, label in labels.items():
        image = ElementTree.fromstring(team.get(f"{path}.svg").content)
        assert label in image.itertext()
    assert team.get("").text.count("<svg xmlns") == 3
    for path in ("accuracy.exe", "other.csv", "2/tags.svg", "0/", "9/", f"{10**30}/"):
        assert two_rounds.get(path).status_code == 404


def test_rounds_that_cannot_be_compared_are_marked_and_not_compared(two_rounds):
    team = two_rounds
    assert "Not comparable" not in team.get("").text
    team.project.rounds.filter(number=2).update(batch_choice="informative")
    team.project.rounds.filter(number=1).update(doubt_first=True)
    page = team.get("")
    assert [row.mark for row in page.context["table"]] == ["†", "*"]
    assert "Not comparable" in page.text
    assert 'id="fall"' not in team.get("2/").text
    headings, *cells = table(team.get("accuracy.csv"))
    rows = [dict(zip(headings, row, strict=True)) for row in cells]
    assert [(row["All words"], row["Known words"]) for row in rows] == [
        ("100.0", ""),
        ("62.5", "62.5"),
    ]


def test_segmentation_and_doubted_words_show_only_where_there_are_any(two_rounds):
    team = two_rounds
    assert "Segmentation" not in team.get("").text
    first = team.project.rounds.get(number=1)
    first.segmentation = {"as_cut": 9, "as_corrected": 11, "in_both": 7}
    first.figures["doubted"] = 1200
    first.save()
    first.summary.delete()
    for path in ("", "1/"):
        assert "70.0%" in team.get(path).text
        assert "1,200 picked for checking" in team.get(path).text


def test_a_headline_says_how_many_words_it_stands_on(two_rounds):
    team = two_rounds
    overview = client_of(team.viewer.user).get
    assert ">on 8 words<" in overview(team.url).text
    last = team.project.rounds.get(number=2)
    last.figures["unchecked"] = 1200
    last.save()
    for page in (overview(team.url), team.get("2/")):
        assert ">on 8 of 1,208 words<" in page.text
    assert "Pre-tagged by the tagger “Conditional random field”" in page.text
    team.project.rounds.filter(number=2).update(doubt_first=True)
    assert ">on a spot check of 8 of 1,208 words<" in overview(team.url).text


@pytest.mark.parametrize(
    ("words", "shown"),
    [(6, "83%"), (199, "99%"), (200, "99.5%"), (1999, "99.9%"), (2000, "99.95%")],
)
def test_a_share_has_just_the_decimals_that_show_one_error(words, shown):
    assert f">{shown}<" in share(Share(words - 1, words))


@pytest.mark.parametrize("tagger", NAMES)
def test_going_deeper_in_mid_round_keeps_its_level_and_the_lexicon(db, tagger):
    team = Team(tagset="sinhala-level3", language="si", batch_size=8, tagger=tagger)
    work_at(team, 2)
    team.load(tagged(SEED), gold=True)
    team.load("පොත ගියා කොළඹ .\n" * 4, gold=False, format="text")
    work()
    work_at(team, 3)
    fine = "NNC.Inan.Sg.Def.Dir"
    correct(team, f"{fine} VFM NNP FS", "NNC JJ NNP FS")
    work()
    correct(team, f"{fine} JJ JJ FS")
    work()
    first, second = round_table(team.project)
    assert (first.level, first.figures.overall, first.not_scored) == (2, (7, 8), [])
    assert (second.level, second.figures.known.words, second.figures.unknown.words) == (3, 4, 0)
    assert (first.lexicon_size, second.lexicon_size) == (4, 4)
    get = client_of(team.viewer.user).get
    assert get(f"{team.url}rounds/1/").context["whole"].overall == (7, 8)
    assert re.findall(r"at level (\d)", get(f"{team.url}rounds/").text) == ["2", "3"]


def test_a_round_with_nothing_scored_still_has_its_pages(team):
    close_early(team.open_first_round(), team.lead.user)
    client = client_of(team.viewer.user)
    assert "No word of this round was scored" in client.get(f"{team.url}rounds/1/").text
    for path in ("", "accuracy.svg", "effort.svg", "accuracy.csv", "1/tags.csv"):
        assert client.get(f"{team.url}rounds/{path}").status_code == 200


def test_an_inflected_round_has_accuracy_by_factor_and_at_each_level(db):
    team = Team(tagset="sinhala-level3", language="si", batch_size=8)
    team.load(tagged(["පොත/NNC.Inan.Sg.Def.Dir ./FS"] * 20), gold=True)
    team.load("පොත .\n" * 4, gold=False, format="text")
    work()
    golds = ("Sg.Def.Dir", "Sg.Def.Dat", "Sg.Def.Gen", "Pl.Dir")
    correct(team, *(f"NNC.Inan.{gold} FS" for gold in golds))
    page = client_of(team.viewer.user).get(f"{team.url}rounds/1/")
    shares = {factor.lower(): tuple(counts) for factor, counts in page.context["factors"]}
    assert (shares["case"], shares["number"], shares["definiteness"]) == ((2, 4), (3, 4), (3, 3))
    assert 'id="by-factor"' in page.text
    by_level = [round_table(team.project, level)[0].figures.overall for level in (1, 2, 3)]
    assert by_level == [(8, 8), (8, 8), (5, 8)]


def test_the_dashboard_and_its_charts_can_be_kept_to_some_documents(db):
    team = Team(tagset="sinhala-level2", language="si", batch_size=8)
    team.load(tagged(SEED), gold=True)
    for name in ("news", "tale"):
        team.load("පොත ගියා කොළඹ .\n", gold=False, name=name, format="text", again=True)
    team.project.documents.filter(title="tale").update(genre="fiction")
    work()
    correct(team, "NNC VFM NNP FS", "JJ VFM NNP FS")
    work()
    client = client_of(team.viewer.user)
    page = client.get(f"{team.url}rounds/", {"doc-genre": "fiction"})
    assert [row.figures.overall for row in page.context["table"]] == [(3, 4)]
    link = html.unescape(re.findall(r'href="([^"]+)">CSV', page.text)[0])
    assert float(table(client.get(link))[1][1]) == 75
    logged = html.unescape(re.findall(r'href="([^"]+)"[^>]*>As logged', page.text)[0])
    assert "doc-genre=fiction" in logged
    assert "No closed round has" in client.get(f"{team.url}rounds/?doc-genre=verse").text


def test_no_page_reads_the_words_of_a_round_that_is_summed_up(two_rounds):
    team = two_rounds
    paths = ("2/tags.csv", "2/documents.csv", "2/confusion.csv?level=1")
    counted = [team.get(path).content for path in paths]
    work()
    with CaptureQueriesContext(connection) as queries:
        assert [team.get(path).content for path in paths] == counted
        for path in ("", "?level=1", "?doc-title=x", "2/"):
            assert "Round 2" in team.get(path).text
    assert not [query for query in queries if "rounds_roundword" in query["sql"]]
