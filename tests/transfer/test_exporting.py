import hashlib
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.corpus.models import Sentence
from annotator.errors import Refusal
from annotator.formats.machine_marks import MARKING_FORMATS
from annotator.transfer import documents, downloads
from annotator.transfer.selection import part_for
from tests.team import Team, client_of, work
from tests.texts import FILIPINO, tagged
from tests.transfer.test_contract import exported

BROWSER = {"accept": "text/html"}


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_documents_and_rounds_can_be_chosen(team):
    team.finish_round(team.open_first_round())
    first = team.project.documents.first()
    documents.describe(team.project, None, [first.pk], {"genre": "news"})
    seed = tagged(FILIPINO[:6]).encode()
    assert exported(team, "inline", where={"genre": "news"}) == seed
    assert seed + exported(team, "inline", rounds=[1]) == exported(team, "inline") != seed
    with pytest.raises(Refusal, match="nothing to export"):
        exported(team, "inline", where={"genre": "law"})
    with pytest.raises(Refusal, match="no round 9"):
        exported(team, "inline", rounds=[9])


def test_a_table_keeps_the_other_columns_of_every_document(team):
    team.load("oo/INTJ\n", gold=True)
    team.load("word,tag,gloss\nako,PRON,me\n", gold=True, name="a.csv")
    team.load("word,tag,note\nna,PART,linker\n", gold=True, name="b.csv")
    assert exported(team, "csv").decode("utf-8-sig").splitlines() == [
        "sentence,word,tag,lemma,gloss,note",
        "corpus-1,oo,INTJ,,,",
        "corpus-2,ako,PRON,,me,",
        "corpus-3,na,PART,,,linker",
    ]


def test_tags_are_written_at_a_level_or_as_universal_ones(db):
    team = Team(tagset="filipino-mgnn")
    team.load("bata/NNC kahapong/RBW_CCP\n", gold=True)
    assert exported(team, "inline", universal=True) == b"bata/NOUN kahapong/ADV\n"
    top = team.project.tags.get(code="NNC").parent.code
    assert exported(team, "inline", level=1).startswith(f"bata/{top} ".encode())
    with pytest.raises(Refusal, match="levels are 1 to 2"):
        exported(team, "inline", level=3)


def export_page(team, **choices):
    form = {"format": "inline", **choices}
    return client_of(team.lead.user).post(f"{team.url}export/", form, follow=True)


def test_every_tag_without_a_universal_one_is_named_and_linked(team):
    team.load("aba/NEW\noo/YES\n", gold=True, add_tags=True)
    page = export_page(team, level="universal").text
    assert "no universal tag: NEW, YES." in page
    assert f'{team.url}tags/?tag={team.key("YES")}"' in page


def test_an_added_tag_takes_the_universal_tag_that_its_file_most_often_gives(db):
    team = Team(tagset="")
    words = [("ay", "AUX", "VB"), ("kain", "VERB", "VB"), ("inom", "VERB", "VB"), ("a", "_", "Q")]
    rows = [f"{n}\t{f}\t_\t{u}\t{x}" + "\t_" * 5 + "\n" for n, (f, u, x) in enumerate(words, 1)]
    team.load("".join(rows), gold=True)
    assert dict(team.project.tags.values_list("code", "upos")) == {"VB": "VERB", "Q": ""}
    assert "ay\t_\tAUX\tVB" in team.export("conllu")


def test_words_short_of_a_level_are_counted_and_the_level_names_the_file(db):
    team = Team(tagset="filipino-mgnn")
    top = team.project.tags.get(code="NNC").parent.code
    team.load(f"bata/NNC aso/{top} pusa/{top}\n", gold=True)
    mixed = "At level 2, 2 words still wait for a finer tag, so levels are mixed."
    assert mixed in client_of(team.lead.user).get(f"{team.url}export/").text
    made = [export_page(team, level=level).context["made"] for level in ("", 1, 2)]
    assert [(export.file_name, export.notices) for export in made] == [
        ("corpus.txt", []),
        ("corpus-level-1.txt", []),
        ("corpus-level-2.txt", [mixed]),
    ]


def test_someone_who_left_the_page_finds_their_export_again(team, monkeypatch):
    monkeypatch.setattr(downloads, "MADE_AT_ONCE_WORDS", 0)
    team.load("oo/INTJ\n", gold=True)
    export_page(team, level="universal")
    client = client_of(team.lead.user)
    assert "still being made" in client.get(f"{team.url}export/").text
    work()
    assert "corpus-universal.txt" in client.get(f"{team.url}export/").text
    assert "last export" not in client_of(team.viewer.user).get(f"{team.url}export/").text


def test_a_split_keeps_each_sentence_on_one_side_as_the_gold_grows(team):
    def parts():
        files = unzipped(exported(team, "inline", split=[60, 20, 20]))
        return [set(data.decode().splitlines()) for data in files.values()]

    team.load(tagged(FILIPINO[:60]), gold=True)
    early = parts()
    team.load(tagged(FILIPINO[30:]), gold=True)
    late = parts()
    assert all(set() < before < after for before, after in zip(early, late, strict=True))
    assert sorted(line for part in late for line in part) == sorted(set(FILIPINO))


@given(st.lists(st.sampled_from(["ខ្ញុំ", "ទៅ", "ako", "رفت"]), min_size=1, max_size=9))
def test_spaces_case_and_punctuation_do_not_move_a_sentence(words):
    texts = [" ".join(words) + " .", "".join(words).upper(), "\N{ZERO WIDTH SPACE}".join(words)]
    assert len({part_for(text, [34, 33, 33]) for text in texts}) == 1


@pytest.mark.parametrize("format", MARKING_FORMATS)
def test_machine_tags_go_out_only_on_request_and_never_come_back_as_gold(team, format):
    team.open_first_round()
    team.send(team.annotator, team.edit(team.words(7)[0], "X"))
    Sentence.objects.filter(number=7).update(machine_tagged=True)
    unchecked, notices = len(team.words(7)) - 1, []
    assert team.export() == tagged(FILIPINO[:6])
    data = exported(team, format, notices, machine=True)
    assert notices == [f"Words marked as machine-tagged, which nobody has checked: {unchecked}."]
    other = Team(slug="other")
    assert f"have no tag: {unchecked}." in other.load(data, gold=True)
    assert other.gold_words == team.gold_words
    assert b"achine" not in exported(other, "jsonl", sentences="all") + exported(other, "csv")
    with pytest.raises(Refusal, match="cannot mark machine-tagged"):
        exported(team, "vertical", machine=True)


def test_an_unwritable_word_is_named_with_its_document_and_no_file_is_offered(team):
    team.load("ako\tPRON\n", gold=True, name="first")
    team.load("100 000\tNUM\n", gold=True, name="prices")
    team.load("oo\tINTJ\n", gold=True, name="last")
    client = client_of(team.viewer.user)
    page = client.post(f"{team.url}export/", {"format": "inline"}, follow=True).text
    assert "prices: Sentence corpus-2: “100 000” cannot be written" in page
    assert "data-fetch" not in page
    assert client.get(f"{team.url}export/download/?format=inline").status_code == 409


def test_notices_come_with_the_file_and_not_on_a_later_page(team):
    team.open_first_round()
    client, link = client_of(team.viewer.user), f"{team.url}export/download/?format=inline&level=1"
    assert client.get(link, headers=BROWSER).getvalue().decode() == tagged(FILIPINO[:6])
    team.send(team.annotator, team.edit(team.words(7)[0], "X"))
    assert "only partly gold" in client.get(link)["Tagloop-Notices"]
    assert "only partly gold" in client.get(link, headers=BROWSER, follow=True).text
    page = client.post(f"{team.url}export/", {"format": "inline"}, follow=True)
    assert page.context["made"].notices == ["1 sentence is only partly gold, and is left out."]
    assert "partly gold" not in client.get(team.url).text


def test_a_large_export_shows_progress_and_belongs_to_its_maker(team, monkeypatch):
    monkeypatch.setattr(downloads, "MADE_AT_ONCE_WORDS", 0)
    team.load(tagged(FILIPINO[:6]), gold=True)
    client = client_of(team.viewer.user)
    page = client.post(f"{team.url}export/", {"format": "inline"}, follow=True)
    file = page.context["made"].get_absolute_url()
    assert "<progress" in page.text
    assert client.get(file).status_code == 404
    work()
    assert file in client.get(page.redirect_chain[0][0], headers={"hx-request": "true"}).text
    assert client.get(file).getvalue().decode() == tagged(FILIPINO[:6])
    assert client_of(team.annotator.user).get(file).status_code == 404


def test_a_release_is_whole_and_never_changes(team):
    team.load(tagged(FILIPINO[:40]), gold=True, details={"source": "=Tales", "licence": "CC0"})
    team.confirm(1)
    lead, viewer = client_of(team.lead.user), client_of(team.viewer.user)
    form = {
        "format": "conllu",
        "split": "80/10/10",
        "release": "",
        "name": "1.0",
        "licence": "CC BY",
    }
    viewer.post(f"{team.url}export/", form)
    assert not team.project.exports.exclude(name="").exists()
    release = lead.post(f"{team.url}export/", form, follow=True).context["made"]
    team.load(tagged(FILIPINO[40:]), gold=True)
    assert "it never changes" in lead.post(f"{team.url}export/", form).text
    data = viewer.get(release.get_absolute_url()).getvalue()
    assert hashlib.sha256(data).hexdigest() == release.sha256
    files = unzipped(data)
    sums = files.pop("SHA256SUMS").decode()
    assert sums == "".join(f"{hashlib.sha256(d).hexdigest()}  {n}\n" for n, d in files.items())
    assert list(files) == [
        *(f"corpus-{part}.conllu" for part in ("train", "dev", "test")),
        *("tagset.json", "documents.csv", "README.md"),
    ]
    words = sum(len(line.split()) for line in FILIPINO[:40])
    for fact in (f"It has {words} words from 1 document.", "CC BY", "- =Tales: CC0", "`NOUN`"):
        assert fact in files["README.md"].decode()
    assert "The split is 80/10/10." in files["README.md"].decode()
    assert "Tagged in this project by: corpus annotator." in files["README.md"].decode()
    assert "'=Tales" in files["documents.csv"].decode()
