import re
from uuid import uuid4

import pytest

from annotator.corpus.models import Layer, Sentence
from annotator.projects.models import Project
from annotator.retagging import refining, review
from annotator.tagsets.deepening import deeper_set
from annotator.tagsets.models import TagSet
from annotator.tagsets.tree import TagTree
from annotator.workflow.writes import Edit
from tests.retagging.lead import (
    ask,
    change,
    effects,
    errors,
    gold,
    outline,
    sinhala_team,
    take_back,
)
from tests.team import Team, client_of


@pytest.fixture
def deepened(db):
    team = sinhala_team()
    change(team, "import", source="sinhala-level3", taking="add")
    return team


def queue(team, code, path="", member=None, **query):
    client = client_of((member or team.annotator).user)
    return client.get(f"{team.url}tags/{team.key(code)}/review/{path}", query).context


def asked(context):
    return [word for row in context["rows"] for word in row.words if "coarse" in word.marks]


def decide(team, code, form, finer, member=None, **fields):
    word_type = team.project.word_types.get(key=form).pk
    fields = {"word_type": word_type, "finer": finer, "write": uuid4().hex, **fields}
    address = f"{team.url}tags/{team.key(code)}/review/decide/"
    return client_of((member or team.annotator).user).post(address, fields)


def fields_in(answer):
    """What the row sends next."""
    return dict(re.findall(r'name="(\w+)" value="(.*?)"', answer.text))


def test_suffix_rules_give_the_first_suggestions(deepened):
    before = deepened.project.actions.count()
    suggested = {word.form: word.code for word in asked(queue(deepened, "NNC"))}
    assert suggested["ගස්වලට"] == "NNC.Inan.Pl.Dat"
    assert suggested["පොත්වලින්"] == "NNC.Inan.Pl.Ins"
    assert suggested["ගුරුවරයාගේ"] == "NNC.Anim.Masc.Sg.Def.Gen"
    assert suggested["පොතක්"] == "NNC.Inan.Sg.Indef.Dir"
    assert deepened.project.actions.count() == before


def test_one_decision_overrules_a_rule_for_that_word(deepened):
    deepened.load("පොත/NNC අලුත්/JJ ය/RP\n", gold=True, name="more.txt")
    first, second = (word for word in asked(queue(deepened, "NNC")) if word.form == "පොත")
    assert first.code != "NNC.Inan.Sg.Def.Dir"
    deepened.send(deepened.annotator, deepened.edit(first, "NNC.Inan.Sg.Def.Dir"))
    now = {word.token: word.code for word in asked(queue(deepened, "NNC"))}
    assert first.token not in now
    assert now[second.token] == "NNC.Inan.Sg.Def.Dir"
    assert "NNC.Inan.Pl.Ins" in now.values()


def test_a_split_is_learnt_from_its_first_decisions(team):
    team.load(
        "".join(f"{w}/VERB ./PUNCT\n" for w in ["nagluto", "magluto", "nagsulat", "magbasa"]),
        gold=True,
    )
    change(team, "split", "VERB", tags="PAST\nINF")
    words = asked(queue(team, "VERB"))
    assert {word.state for word in words} == {"blank"}
    team.send(team.annotator, team.edit(words[0], "PAST"), team.edit(words[1], "INF"))
    assert [word.code for word in asked(queue(team, "VERB"))] == ["PAST", "INF"]
    address = f"{team.url}tags/{team.key('VERB')}/review/suggestions/"
    fresh = client_of(team.annotator.user).get(address, {"sentence": team.sentence(4).pk}).json()
    assert [word["code"] for word in fresh["words"]] == ["INF", "PUNCT"]


def test_a_word_is_decided_once_for_all_its_uses_but_those_decided_already(deepened):
    team, boy = deepened, "NNC.Anim.Masc.Sg.Def.Nom"
    row = queue(team, "NNC", "words/")["rows"][0]
    assert (row.waiting.key, row.waiting.words, len(row.contexts)) == ("ළමයා", 3, 2)
    assert re.search('<option value="(.*?)">(.*?)<', row.options).groups() == (
        boy,
        "animate, masculine, singular, definite, nominative",
    )
    team.send(team.other, team.edit(team.words(4)[0], "NNC.Anim.Masc.Sg.Def.Acc"))
    before, write = gold(team), uuid4().hex
    # The answer is lost, and the person sends the row again with another choice.
    for sent in (boy, "NNC.Inan.Pl.Dat"):
        answer = decide(team, "NNC", "ළමයා", sent, write=write)
        assert f"2 uses are now <bdi>{boy}<" in answer.text
    assert [team.words(number)[0].code[-3:] for number in (1, 4, 6)] == ["Nom", "Acc", "Nom"]
    decide(team, "NNC", "ළමයා", **fields_in(answer))
    assert gold(team) == before
    assert "no longer among the choices" in decide(team, "NNC", "ළමයා", "JJ").text


def test_a_word_with_many_uses_is_decided_and_undone_in_parts(deepened, monkeypatch):
    monkeypatch.setattr(refining, "USES_AT_ONCE", 2)
    boy, before = "NNC.Anim.Masc.Sg.Def.Nom", gold(deepened)
    fields, seen = {"finer": boy, "write": uuid4().hex}, []
    for _part in range(4):
        # Every answer is lost once.
        decide(deepened, "NNC", "ළමයා", **fields)
        answer = decide(deepened, "NNC", "ළමයා", **fields)
        fields = fields_in(answer)
        assert int(fields.get("applied", 0)) == gold(deepened).count(boy)
        waiting = int(re.search(r'id="words-waiting".*?>(\d+)', answer.text)[1])
        seen.append((gold(deepened).count(boy), waiting, "go-on" in answer.text))
    assert seen == [(2, 9, True), (3, 8, False), (2, 9, True), (0, 11, False)]
    assert gold(deepened) == before
    decide(deepened, "NNC", "ළමයා", boy, **fields)
    assert gold(deepened).count(boy) == 2


def test_a_deeper_set_is_offered_without_the_tags_that_the_project_gave_up(db):
    team = sinhala_team()
    lead = client_of(team.lead.user)
    change(team, "merge", "NNP", into="NNC")
    assert "Go to level 3" in lead.get(f"{team.url}tags/").text
    assert "wait for a finer tag" not in lead.get(team.url).text
    action = change(team, "deepen")
    assert not [code for code in outline(team) if "NNP" in code]
    assert "Go to level" not in lead.get(f"{team.url}tags/").text
    assert "Sinhala, level 3" in lead.get(f"{team.url}tags/booklet/").text
    assert "NNC</bdi> (11)" in lead.get(team.url).text
    assert "No built-in set" in errors(ask(team, "deepen"))
    take_back(team, action)
    assert "Sinhala, level 2" in lead.get(f"{team.url}tags/").text


def test_going_deeper_keeps_a_title_that_the_lead_chose(db):
    team = sinhala_team()
    TagSet.objects.update(title="News tags")
    change(team, "deepen")
    assert TagSet.objects.get().title == "News tags"


def test_no_other_built_in_set_is_taken_for_a_deeper_one(db):
    offers = []
    for language in ("si", "km", "fil", "fa"):
        for name in Project(language_code=language).language.tagsets:
            project = Team(tagset=name, language=language, slug=f"{language}-{name}").project
            offers += [name] * bool(deeper_set(project, TagTree.of(project)))
    assert offers == ["sinhala-level2"]


def test_splitting_a_part_queues_its_compounds(db):
    team = Team(tagset="filipino-mgnn")
    team.load("bukas/RBW kahapong/RBW_CCP ngayong/RBW_CCP kahapong/RBW_CCP\n", gold=True)
    split = {"tags": "RBW_T time\nRBW_F frequency"}
    queued = ("RBW_CCP stays valid, and its words queue for review", 3)
    assert queued in effects(ask(team, "split", "RBW", **split))
    change(team, "split", "RBW", **split)
    assert "1 use is now" in decide(team, "RBW_CCP", "ngayong", "RBW_T_CCP").text
    words = asked(queue(team, "RBW_CCP"))
    assert [word.code for word in words] == ["RBW_T_CCP"] * 2
    other = words[0].ranked.split()[1].partition(":")[0]
    team.send(team.annotator, Edit(token=words[0].token, tag=other, version=words[0].version))
    assert gold(team) == ["RBW", "RBW_F_CCP", "RBW_T_CCP", "RBW_CCP"]
    assert gold(team, 2) == ["RBW", *["RBW_CCP"] * 3]


def test_pages_reach_every_word_once_with_those_of_merged_tags(deepened, monkeypatch):
    monkeypatch.setattr(review, "WORDS_A_PAGE", 3)
    monkeypatch.setattr(review, "TYPES_A_PAGE", 3)
    change(deepened, "merge", "JJ", into="NNC")
    for path, count in (
        ("", lambda page: len(asked(page))),
        ("words/", lambda page: sum(row.waiting.words for row in page["rows"])),
    ):
        pages = [queue(deepened, "NNC", path)]
        while pages[-1]["after"]:
            pages.append(queue(deepened, "NNC", path, after=pages[-1]["after"]))
        assert len(pages) > 2
        assert sum(map(count, pages)) == gold(deepened).count("NNC") == 12


def test_a_lead_refines_what_two_people_tagged_and_nobody_sees_a_sealed_sentence(deepened):
    team, boy = deepened, "NNC.Anim.Masc.Sg.Def.Nom"
    words = team.words(1)
    Sentence.objects.filter(pk=team.sentence(1).pk).update(double=True)
    Sentence.objects.filter(pk=team.sentence(4).pk).update(blind=True, sealed=True)
    team.send(
        team.lead, *(Edit(token=w.token, tag=w.tag, version=0, layer=Layer.SECOND) for w in words)
    )
    assert [row.number for row in queue(team, "NNC")["rows"]] == [2, 3, 5, 6]
    assert [row.number for row in queue(team, "NNC", member=team.lead)["rows"]] == [1, 2, 3, 5, 6]
    assert "1 use is now" in decide(team, "NNC", "ළමයා", boy).text
    assert "1 use is now" in decide(team, "NNC", "ළමයා", boy, team.lead).text
    assert gold(team)[0] == boy
