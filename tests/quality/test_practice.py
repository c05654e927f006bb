import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.corpus.models import Annotation
from annotator.projects.models import Project
from annotator.quality import practice
from benchmarks.visitor import sentences_on
from tests.quality.steps import post
from tests.team import Team, client_of
from tests.texts import FILIPINO, pairs, tagged


@pytest.fixture
def school(team):
    """Sentence 1 is the only gold, and so the only exercise."""
    team.load(tagged(FILIPINO[6:7]), gold=True)
    client_of(team.lead.user).post(f"{team.url}quality/practice/add/")
    team.address = f"{team.url}quality/practice/"
    team.feedback = f"{team.address}{team.project.exercises.get().pk}/"
    return team


def shown(team, member):
    return [word.code for word in sentences_on(client_of(member.user).get(team.address).text)[1]]


def give(team, member, codes, **fields):
    edits = [team.edit(word, code) for word, code in zip(team.words(1), codes, strict=False)]
    return post(member, f"{team.address}save/", *edits, **fields)


def test_the_gold_is_withheld_until_the_sentence_is_handed_in(school):
    team, client = school, client_of(school.annotator.user)
    page = client.get(team.address).text
    assert shown(team, team.annotator) == [""] * 10
    assert "data-words" not in page
    assert client.get(team.feedback).url == team.address
    _, reply = give(team, team.annotator, ["X", None])
    assert [(word["code"], word["ranked"]) for word in reply["words"]] == [("X", ""), ("", "")]


def test_each_person_gets_their_own_feedback_and_the_gold_stays(school):
    team = school
    gold, annotations = team.export(), Annotation.objects.count()
    right = [code for _, code in pairs(FILIPINO[6])]
    give(team, team.annotator, ["NOUN", *right[1:]])
    assert shown(team, team.other) == [""] * 10
    give(team, team.other, right)
    page = client_of(team.annotator.user).post(team.feedback, follow=True).text
    assert "9 of 10 right" in page
    assert team.project.tags.get(code="VERB").guideline[:20] in page
    assert "10 of 10" in client_of(team.other.user).post(team.feedback, follow=True).text
    own = client_of(team.lead.user).get(f"{team.url}quality/people/{team.annotator.user_id}/")
    assert (own.context["practice"], own.context["pace"].words) == ((9, 10), 0)
    assert own.context["in_practice"] == [(("NOUN", "VERB"), 1)]
    assert (team.export(), Annotation.objects.count()) == (gold, annotations)


def test_answers_cannot_be_changed_after_the_feedback(school):
    team = school
    client_of(team.annotator.user).post(team.feedback)
    _, reply = give(team, team.annotator, ["VERB"])
    assert "no longer open" in reply["results"][0]["refused"]
    assert "You have done every" in client_of(team.annotator.user).get(team.address).text


def test_undo_redo_and_a_write_sent_twice(school):
    team = school
    first, _ = give(team, team.annotator, ["X"])
    second, _ = give(team, team.annotator, ["SYM"])
    give(team, team.annotator, ["X"], id=first)
    assert shown(team, team.annotator)[0] == "SYM"
    undone, _ = give(team, team.annotator, [], undoes=second)
    assert shown(team, team.annotator)[0] == "X"
    give(team, team.annotator, [], undoes=undone)
    assert shown(team, team.annotator)[0] == "SYM"


def test_another_projects_words_and_exercises_lead_nowhere(school):
    other = Team(slug="elsewhere")
    edit = other.edit(school.words(1)[0], "X")
    _, reply = post(other.lead, f"{other.url}quality/practice/save/", edit)
    assert (reply["words"], "refused" in reply["results"][0]) == ([], True)
    theirs = school.feedback.replace(school.url, other.url)
    assert client_of(other.lead.user).post(theirs).status_code == 404


def test_a_portion_has_every_tag_of_the_gold_and_no_sentence_twice(team):
    team.load(tagged(FILIPINO), gold=True)
    practice.add_portion(team.lead)
    sentences = [exercise.sentence for exercise in practice.exercises(team.project)]
    codes = {code for s in sentences for _, code in pairs(FILIPINO[s.number - 1])}
    assert codes == {code for line in FILIPINO for _, code in pairs(line)}
    practice.add_portion(team.lead)
    chosen = list(team.project.exercises.values_list("sentence", flat=True))
    assert len(set(chosen)) == len(chosen) > len(sentences)


def test_without_gold_the_lead_is_told_what_to_do(team):
    page = client_of(team.lead.user).post(f"{team.url}quality/practice/add/", follow=True)
    assert "no more gold sentences" in page.text


def test_sentences_are_drawn_before_the_lock_is_taken(team, monkeypatch):
    team.load(tagged(FILIPINO), gold=True)
    with CaptureQueriesContext(connection) as queries:
        monkeypatch.setattr(Project, "lock", lambda project: locked_at.append(len(queries)))
        locked_at = []
        practice.add_portion(team.lead)
    assert len(queries) - locked_at[0] < 6
