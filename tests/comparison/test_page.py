import io
import re

import pytest

from annotator import paths
from annotator.comparison import comparing
from annotator.comparison.methods import METHODS
from annotator.comparison.models import LastComparison
from annotator.comparison.views import comparison_from
from annotator.corpus.models import Sentence as Row
from annotator.jobs.models import Lane
from annotator.jobs.running import run_next
from annotator.tagsets.tree import TagTree
from taggers.catalog import NAMES
from taggers.crf.tagger import CrfTagger
from taggers.modelfile import load_model
from taggers.records import Sentence
from tests.taggers import tiny_encoder
from tests.team import Team, client_of, work
from tests.texts import FILIPINO, pairs, tagged, untagged


@pytest.fixture
def url(team):
    return f"{team.url}taggers/"


@pytest.fixture
def lead(team):
    return client_of(team.lead.user)


def downloaded(client, url):
    return load_model(io.BytesIO(client.get(f"{url}model/").getvalue()))


def words_on(page):
    return re.findall(r"<bdi>([^<]*)</bdi><b>([^<]*)</b>", page.text)


def test_every_tagger_is_described():
    assert tuple(METHODS) == NAMES


def test_an_empty_project_is_told_what_to_do(lead, url):
    page = lead.post(url, {"text": "ako"}).text
    assert "no gold to compare" in page
    assert "A model is trained when a round opens" in page
    assert lead.get(f"{url}model/").status_code == 404


def test_a_comparison_runs_once_in_the_background_on_the_gold_that_may_be_seen(team, lead, url):
    team.load(tagged(FILIPINO[:22]), gold=True)
    work()
    Row.objects.filter(pk=team.sentence(22).pk).update(sealed=True)
    lead.post(f"{url}compare/")
    assert "every 1s" in lead.post(f"{url}compare/", follow=True).text
    assert team.project.jobs.filter(task__contains="comparison").count() == 1
    work()
    comparison = comparison_from(LastComparison.objects.get().figures)
    gold = [tag for line in FILIPINO[:21] for _, tag in pairs(line)]
    assert {tag: row[0].words for tag, row in comparison.by_tag} == {t: gold.count(t) for t in gold}
    assert {result.name for result in comparison.results} == set(NAMES)
    page = client_of(team.viewer.user).get(url).text
    assert f"{comparison.results[0].overall.percent:.1f}%" in page
    assert not re.search('every 1s|name="tagger"|The gold now has', page)
    assert ">Words trained on</text>" in page
    team.load(tagged(FILIPINO[22:24]), gold=True)
    assert f"The gold now has {team.gold_words} words" in lead.get(url).text


def test_too_little_gold_is_explained(team, lead, url):
    team.load(tagged(FILIPINO[:3]), gold=True)
    lead.post(f"{url}compare/")
    while run_next(*Lane):
        pass
    assert "at least 20 tagged sentences, and there are only 3" in lead.get(url).text


@pytest.mark.parametrize("name", NAMES)
def test_the_chosen_tagger_serves_the_round_the_download_and_the_trial(team, lead, url, name):
    lead.post(f"{url}choose/", {"tagger": name})
    team.project.refresh_from_db()
    assert team.open_first_round(seed=20, end=30).tagger == name
    assert all(word.ranked for word in team.words(21))
    model = downloaded(lead, url)
    assert (model.name, model.language) == (name, "fil")
    forms, tags = map(list, zip(*pairs(FILIPINO[0]), strict=True))
    assert model.predict([Sentence(forms)]) == [tags]
    assert words_on(lead.post(url, {"text": " ".join(forms)})) == pairs(FILIPINO[0])


def test_only_a_tagger_of_the_catalog_can_be_chosen(team, lead, url):
    assert lead.post(f"{url}choose/", {"tagger": "hmm"}).status_code == 400
    team.project.refresh_from_db()
    assert team.project.tagger == "crf"


def test_the_model_follows_renamed_and_merged_tags(team, lead, url):
    team.open_first_round()
    assert {"NOUN", "VERB", "PRON"} <= set(downloaded(lead, url).tags_)
    noun = TagTree.of(team.project).by_code["NOUN"]
    team.project.tags.filter(pk=noun).update(code="N")
    team.project.tags.filter(code="PRON").update(merged_into=noun)
    assert {"N", "NOUN", "VERB", "PRON"} & set(downloaded(lead, url).tags_) == {"N", "VERB"}


def test_pasted_text_stays_text_and_is_kept_when_refused(team, lead, url):
    team.open_first_round()
    forms = [form for form, _ in words_on(lead.post(url, {"text": "<i> & ako"}))]
    assert "".join(forms) == "&lt;i&gt;&amp;ako"
    page = lead.post(url, {"text": "ako " * 800}).text
    assert "That is 3199 characters, and the most is 3000" in page
    assert "ako " * 800 in page
    for text in (" ", "\N{ZERO WIDTH SPACE}", "a\0b", "a" * 2_500):
        assert "errorlist" in lead.post(url, {"text": text}).text


def test_a_lost_model_file_is_explained(team, lead, url):
    round_ = team.open_first_round()
    round_.model.storage.delete(round_.model.name)
    assert "missing or damaged" in lead.post(url, {"text": "ako"}).text
    assert "missing or damaged" in lead.get(f"{url}model/", follow=True).text


def test_the_encoder_serves_the_comparison_and_the_trial(db, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "encoders", lambda: tmp_path / "encoders")
    # Its weights are random, so the tagger would rightly do without it.
    monkeypatch.setattr(CrfTagger, "_vectors_help", lambda *arguments: True)
    monkeypatch.setattr(comparing, "NAMES", ("crf", "mle"))
    team = Team(encoder=str(tiny_encoder.build(tmp_path / "model")))
    lead, url = client_of(team.lead.user), f"{team.url}taggers/"
    team.load(tagged(FILIPINO[:20]), gold=True)
    work()
    team.load(untagged(FILIPINO[20:30]), gold=False)
    lead.post(f"{url}compare/")
    work()
    assert comparison_from(LastComparison.objects.get().figures).encoder == team.project.encoder
    assert downloaded(lead, url).encoder_ == team.project.encoder
    assert len(words_on(lead.post(url, {"text": "Kumain ako."}))) == 3
    monkeypatch.setattr(paths, "encoders", lambda: tmp_path / "another computer")
    assert "needs an encoder" in lead.post(url, {"text": "Kumain ako."}).text
