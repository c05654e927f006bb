from annotator.rounds.portions import claim_portion, send_back
from annotator.workflow import undo
from tests.team import Team, client_of, work
from tests.texts import FILIPINO, tagged


def test_history_names_the_word_and_its_tag(team):
    team.open_first_round()
    word = team.words(7)[0]
    team.send(team.annotator, team.edit(word, "SYM"))
    page = client_of(team.viewer.user).get(f"{team.url}history/").text
    assert f"{word.form}\N{POP DIRECTIONAL ISOLATE}” as SYM in sentence 7." in page


def test_history_names_neither_while_the_sentence_is_sealed(db):
    team = Team(blind_percent=100)
    team.open_first_round()
    claim_portion(team.annotator)
    team.send(team.annotator, team.edit(team.words(7)[0], "SYM"))
    page = client_of(team.viewer.user).get(f"{team.url}history/").text
    assert ("Tagged 1 word in sentence 7." in page, "SYM" in page) == (True, False)


def test_a_person_is_told_of_answers_and_of_a_portion_sent_back(team):
    team.open_first_round()
    portion = claim_portion(team.annotator)
    team.send(team.annotator, team.edit(team.words(7)[0], None, defer=True, comment="Which?"))
    client = client_of(team.annotator.user)
    assert "of yours answered" not in client.get(team.url).text
    team.send(team.lead, team.edit(team.words(7)[0], "SYM"))
    send_back(portion, team.lead.user, "Look at the verbs.")
    page = client.get(team.url).text
    assert ("1 of yours answered" in page, "Look at the verbs." in page) == (True, True)


def test_a_large_import_is_undone_in_the_background_and_only_once(team, monkeypatch):
    monkeypatch.setattr(undo, "RECOUNTED_AT_ONCE", 10)
    team.load(tagged(FILIPINO[:5]), gold=True)
    imported, client = team.project.actions.get(kind="import"), client_of(team.lead.user)
    client.post(f"{team.url}history/{imported.pk}/undo/")
    assert team.gold_words > 0
    work()
    team.project.jobs.filter(task=undo.UNDO.path).update(state="queued")
    work()
    assert (team.gold_words, "The change is undone." in client.get(team.url).text) == (0, True)
