import pytest

from annotator.corpus.reading import tokens_of
from annotator.quality import searching
from annotator.quality.findings import open_findings
from annotator.workflow.undo import undo
from benchmarks.visitor import sentences_on
from taggers.error_finding import find_suspects
from taggers.records import Resources, Sentence
from tests.quality.steps import post
from tests.team import client_of, work
from tests.texts import tagged

USUAL = "ang/DET bagong/ADJ bahay/NOUN ay/AUX malaki/ADJ"
ODD = USUAL.replace("NOUN", "VERB")


def search(team):
    client_of(team.lead.user).post(f"{team.url}quality/errors/find/")
    work()


def waiting(team):
    return [(f.token.sentence.number, f.token.form) for f in open_findings(team.project)]


def answer(team, code=None, asked=True, **fields):
    word = team.words(10, team.lead)[2]
    edits = [team.edit(word, code, shown=team.key("VERB") if asked else None)] if code else []
    return post(team.lead, f"{team.url}quality/errors/save/", *edits, **fields)


@pytest.fixture
def searched(team):
    """One five-word context is tagged NOUN nine times, and VERB in sentence 10."""
    team.load(tagged([USUAL] * 9 + [ODD]), gold=True)
    search(team)
    return team


def test_the_odd_one_is_listed_and_not_changed(searched):
    team = searched
    assert waiting(team) == [(10, "bahay")]
    assert team.export().splitlines()[9] == ODD
    page = client_of(team.lead.user).get(f"{team.url}quality/errors/").text
    assert [(w.form, w.code) for w in sentences_on(page)[10] if w.state == "suggested"] == [
        ("bahay", "VERB")
    ]
    assert "<bdi>NOUN</bdi> × 9, <bdi>VERB</bdi> × 1" in page


def test_a_dismissed_finding_stays_dismissed(searched):
    team = searched
    answer(team, "VERB", asked=False)
    assert waiting(team) == [(10, "bahay")]
    answer(team, "VERB")
    assert waiting(team) == []
    search(team)
    assert (waiting(team), team.export().splitlines()[9]) == ([], ODD)


def test_dismissing_can_be_undone_and_redone_and_sent_twice(searched):
    team = searched
    kept, _ = answer(team, "VERB")
    undone, _ = answer(team, undoes=kept)
    answer(team, undoes=kept, id=undone)
    assert waiting(team) == [(10, "bahay")]
    answer(team, undoes=undone)
    assert waiting(team) == []


def test_a_fix_changes_the_gold_and_its_undoing_brings_the_finding_back(searched):
    team = searched
    key, reply = answer(team, "NOUN")
    assert [word["code"] for word in reply["words"]] == ["NOUN"]
    assert (waiting(team), team.export().splitlines()[9]) == ([], USUAL)
    undo(team.lead, team.project.actions.get(key=key))
    assert waiting(team) == [(10, "bahay")]


def test_a_stale_answer_dismisses_nothing(searched):
    team = searched
    edit = team.edit(team.words(10, team.lead)[2], "ADJ", version=0, shown=team.key("VERB"))
    _, reply = post(team.lead, f"{team.url}quality/errors/save/", edit)
    assert reply["results"][0]["conflicts"] == [edit.token]
    assert waiting(team) == [(10, "bahay")]


def test_a_project_with_no_gold_has_no_findings(team):
    search(team)
    assert "Nothing is left" in client_of(team.lead.user).get(f"{team.url}quality/").text


def test_a_new_word_in_a_closed_class_is_a_reason_of_its_own():
    corpus = [Sentence([first, "dog"], ["DET", "NOUN"]) for first in ["a", "the"] * 10 + ["yon"]]
    assert find_suspects(corpus) == []
    (suspect,) = find_suspects(corpus, resources=Resources(open_classes=frozenset({"NOUN"})))
    assert (suspect.sentence, suspect.position, suspect.evidence.closed_class) == (20, 0, True)


def test_a_tag_used_only_once_ranks_below_a_real_slip():
    corpus = [Sentence(["the", f"w{n}", "runs"], ["DET", "NOUN", "VERB"]) for n in range(30)]
    corpus[3] = Sentence(["the", "U.N.", "runs"], ["DET", "ABBR", "VERB"])
    corpus[7] = corpus[7]._replace(tags=["DET", "NOUN", "NOUN"])
    assert [suspect[:2] for suspect in find_suspects(corpus)] == [(7, 2), (3, 1)]


def test_the_tagger_finds_a_slip_in_a_context_that_occurs_once():
    corpus = [Sentence(["the", f"w{n}", "runs"], ["DET", "NOUN", "VERB"]) for n in range(30)]
    corpus[7] = corpus[7]._replace(tags=["DET", "NOUN", "NOUN"])
    corpus[8] = corpus[8]._replace(tags=["DET", None, "ANY"])
    vague = Resources(parents={"VERB": "ANY", "NOUN": "ANY"}, underspecified=frozenset({"ANY"}))
    (suspect,) = find_suspects(corpus, resources=vague)
    assert suspect[:3] == (7, 2, "VERB")
    assert (suspect.evidence.tagger_disagrees, suspect.evidence.context_with_tag) == (True, 0)


def test_a_word_that_gets_its_gold_during_the_search_does_not_break_it(team, monkeypatch):
    team.load(tagged([USUAL] * 9 + [ODD]), gold=True)
    odd = team.sentence(10).tokens.filter(form="bahay")
    gold = odd.get().gold_id
    odd.update(gold=None)

    def read_then_tag(*arguments):
        read = tokens_of(*arguments)
        odd.update(gold=gold)
        return read

    monkeypatch.setattr(searching, "tokens_of", read_then_tag)
    search(team)
    assert waiting(team) == []


def test_a_finding_is_over_once_its_two_tags_are_merged(searched):
    team = searched
    team.project.tags.filter(code="VERB").update(merged_into=int(team.key("NOUN")))
    assert waiting(team) == []
