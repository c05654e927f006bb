import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.corpus.models import Layer, Sentence
from annotator.errors import Refusal
from annotator.grid.palette import palette
from annotator.retagging.changing import change_tagset
from annotator.rounds.figures import score
from annotator.tagsets import editing
from annotator.tagsets.adding import add_tag, compound_tag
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
from tests.team import Team, client_of, work


def offered(team):
    return {tag["code"] for tag in palette(team.project)["tags"] if tag["offered"]}


def test_a_rename_a_merge_and_a_split_are_previewed_and_undone(db):
    team = Team(tagset="")
    team.load("dog/NN dogs/NNS cats/NNS ran/VB runs/VB\n", gold=True)
    before = gold(team), outline(team)

    assert effects(ask(team, "edit", "NN", code="N", level=1)) == [("NN is renamed N", 1)]
    assert effects(ask(team, "merge", "NNS", into="NN")) == [("NNS merges into NN", 2)]
    split = effects(ask(team, "split", "VB", tags="VBD past\r\nVBZ"))
    assert split[0] == ("VB stays valid, and its words queue for review", 2)
    assert (gold(team), outline(team)) == before

    actions = [
        change(team, "edit", "NN", code="N", level=1),
        change(team, "merge", "NNS", into="N"),
        change(team, "split", "VB", tags="VBD past\r\nVBZ"),
    ]
    assert team.export() == "dog/N dogs/N cats/N ran/VB runs/VB\n"
    page = client_of(team.annotator.user).get(f"{team.url}tags/")
    assert [(row.tag.code, row.words) for row in page.context["rows"] if row.words] == [
        ("N", 3),
        ("VB", 2),
    ]
    assert [(tag.code, words) for tag, words in page.context["waiting"]] == [("VB", 2)]
    team.send(team.annotator, team.edit(team.words(1)[3], "VBD"))

    inverses = [take_back(team, action) for action in reversed(actions)]
    assert (gold(team), outline(team)) == before
    for inverse in reversed(inverses):
        redo = take_back(team, inverse)
    assert gold(team) == ["N", "N", "N", "VBD", "VB"]
    assert redo.details["summary"] == "Redo: Split VB into VBD, VBZ."


def test_words_stay_valid_when_tags_are_added_under_theirs(db):
    team = Team(tagset="")
    team.load("dog/N Rex/N\n", gold=True)
    change(team, "add", "N", code="NNC")
    change(team, "add", "N", code="NNP")
    team.send(team.annotator, team.edit(team.words(1)[1], "NNP"))
    assert offered(team) == {"N", "NNC", "NNP"}
    assert (gold(team, 1), gold(team, 2)) == (["N", "N"], ["N", "NNP"])


def test_a_child_of_an_open_class_can_be_a_closed_one(team):
    change(team, "add", "NOUN", code="UNIT", upos="NOUN")
    change(team, "split", "VERB", tags="A\nB")
    assert not team.project.tags.get(code="UNIT").open_class
    assert team.project.tags.get(code="A").open_class


def test_a_mark_can_be_the_code_of_a_tag_that_is_split_off(team):
    change(team, "split", "PUNCT", tags=", comma\n: colon\nFS: full stop")
    children = team.project.tags.filter(parent=team.key("PUNCT")).order_by("position")
    assert [(tag.code, tag.name) for tag in children] == [
        (",", "comma"),
        (":", "colon"),
        ("FS", "full stop"),
    ]


def test_a_tag_that_is_common_in_compounds_is_not_rare(db):
    team = Team(tagset="filipino-mgnn")
    team.load("a/RBW_CCP b/JJD_CCP c/RBW\n", gold=True)
    change(team, "collapse-rare", fewer_than=2)
    assert gold(team) == ["RBW_CCP", "JJ_CCP", "RBW"]


def test_a_compound_is_made_once_if_an_import_is_bringing_it(db):
    project = Team(tagset="filipino-mgnn").project
    tree = TagTree.of(project)
    staged = add_tag(project, tree, "RBW_CCP", staged=True)
    assert compound_tag(project, tree, tree.parts_of("RBW_CCP")) == staged
    assert TagTree.of(project).by_code["RBW_CCP"] == staged


def test_adding_a_tag_reads_no_annotations(team):
    team.load("a/ADJ\n", gold=True)
    with CaptureQueriesContext(connection) as queries:
        change(team, "add", "ADJ", code="CMP")
    assert not [query for query in queries if "corpus_annotation" in query["sql"]]


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [("merge", {"into": "NOUN"}, "merged into NOUN"), ("delete", {}, "X is no longer in")],
)
def test_the_form_of_a_tag_that_has_gone_leads_back_to_the_tags(team, kind, fields, message):
    address = f"{team.url}tags/change/retire/?tag={team.key('X')}"
    change(team, kind, "X", **fields)
    client = client_of(team.lead.user)
    page = client.post(address, headers={"Referer": address}, follow=True)
    assert page.request["PATH_INFO"] == f"{team.url}tags/"
    assert message in page.text
    assert "NOUN" in offered(team)


def test_a_merge_makes_no_more_queries_for_more_words(team):
    team.load("a/ADJ " + "b/ADV c/NOUN\n" * 200, gold=True)
    counts = []
    for code in ("ADJ", "ADV"):
        with CaptureQueriesContext(connection) as queries:
            change(team, "merge", code, into="NOUN")
        counts.append(len(queries))
    assert counts[1] <= counts[0]
    assert set(gold(team)) == {"NOUN"}


@pytest.mark.parametrize(
    ("kind", "tag", "fields", "message"),
    [
        ("add", None, {"code": " NNC "}, "Two tags would have the code NNC"),
        ("add", None, {"code": "N N"}, "A code has no spaces"),
        ("add", None, {"code": "X", "features": "dative"}, "Case=Dat"),
        ("move", "Noun", {"parent": "NNC"}, "go round in a circle"),
        ("move", "JJ", {"parent": "Noun", "before": "VFM"}, "has another parent"),
        ("delete", "NNC", {}, "NNC is in use (gold words: 11)"),
        ("split", "JJ", {"tags": "A\nA"}, "Two tags would have the code A"),
        ("split", "JJ", {"tags": "A"}, "at least two"),
        ("inflect", "JJ", {"factors": "Number: Sg\nCase"}, "Line 2"),
        ("inflect", "JJ", {"factors": "".join(f"F{n}: a b\n" for n in range(30))}, "the most is"),
    ],
)
def test_a_bad_change_is_explained_and_changes_nothing(db, kind, tag, fields, message):
    team = sinhala_team()
    before = outline(team)
    assert message in errors(ask(team, kind, tag, **fields))
    assert outline(team) == before


def test_only_a_lead_changes_tags(team):
    with pytest.raises(Refusal, match="Only a lead"):
        change_tagset(team.annotator, lambda draft: editing.add(draft, None, code="Z").code)


def test_agreeing_to_an_outdated_preview_shows_a_new_one(db):
    team = sinhala_team()
    seen = ask(team, "merge", "JJ", into="NNC").context["preview"].mark
    change(team, "add", "JJ", code="JJR")
    page = ask(team, "merge", "JJ", into="NNC", seen=seen)
    assert ("JJR moves under NNC", 0) in effects(page)
    assert "JJ" in gold(team)


def test_an_edit_keeps_what_another_lead_changed_meanwhile(team):
    form = {"code": "X", "initial-code": "X", "initial-name": "Old", "level": 1}
    change(team, "edit", "X", **form, name="New")
    change(team, "edit", "X", **form, name="Old", examples="a\r\n\r\nb")
    tag = team.project.tags.get(code="X")
    assert (tag.name, tag.examples) == ("New", ["a", "b"])


def test_moving_reordering_and_retiring(team):
    change(team, "move", "PROPN", parent="NOUN")
    change(team, "move", "PRON", parent="NOUN", before="PROPN")
    change(team, "move", "ADJ", before="NOUN")
    assert outline(team)[:4] == ["ADJ", "NOUN", ".PRON", ".PROPN"]
    assert {"PRON", "PROPN"} <= offered(team)
    team.load("ako/PRON\n", gold=True)
    change(team, "retire", "NOUN")
    assert not {"NOUN", "PRON", "PROPN"} & offered(team)
    assert gold(team) == ["PRON"]
    change(team, "restore", "PRON")
    assert {"NOUN", "PRON", "PROPN"} & offered(team) == {"NOUN", "PRON"}


def test_a_merge_takes_the_children_along_and_a_deletion_does_not(db):
    team = sinhala_team()
    for code, factors in (("NNC", "Number: Sg Pl"), ("PRP", "Number: Sg Du")):
        change(team, "inflect", code, factors=factors, deepen="on")
    team.send(team.lead, team.edit(team.words(3)[0], "PRP.Sg"))
    change(team, "merge", "PRP", into="NNC")
    assert {"..NNC.Sg", "..NNC.Pl", "..PRP.Du"} == {c for c in outline(team) if c[:2] == ".."}
    assert team.words(3)[0].code == "NNC.Sg"
    change(team, "delete", "NNC", replacement="JJ")
    assert ".NNC.Sg" in outline(team)
    assert team.words(1)[0].code == "JJ"


def test_collapsing_a_level_and_rare_tags(db):
    team = sinhala_team("sinhala-level3")
    team.send(team.lead, team.edit(team.words(1)[1], "NNC.Inan.Sg.Def.Dat"))
    at_level_two = gold(team, 2)
    rare = change(team, "collapse-rare", fewer_than=2)
    assert set(gold(team)) == {"NNC", "PRP", "VFM", "FS", "Adjective", "Nipata"}
    take_back(team, rare)
    change(team, "collapse-level", level=3)
    tree = TagTree.of(team.project)
    assert (gold(team), tree.working_level, len(tree.levels)) == (at_level_two, 2, 2)


def test_compounds_follow_their_parts(db):
    team = Team(tagset="filipino-mgnn")
    team.load("a/RBW_CCP b/RBD_CCP c/RBD_CCA\n", gold=True)
    merge = change(team, "merge", "RBD", into="RBW")
    assert gold(team) == ["RBW_CCP", "RBW_CCP", "RBW_CCA"]
    assert outline(team).count("RBW_CCP") == 1
    key = f"{team.key('RBW')}+{team.key('CCA')}"
    team.send(team.lead, Edit(token=team.words(1)[0].token, tag=key, version=1))
    change(team, "edit", "CCA", code="AND", level=2)
    take_back(team, merge)
    assert gold(team) == ["RBW_AND", "RBD_CCP", "RBD_AND"]
    assert "circle" in errors(ask(team, "merge", "RBW", into="RBW_AND"))
    assert "in use" in errors(ask(team, "delete", "AND"))


def test_two_people_agree_once_their_tags_are_merged(team):
    team.load("mabilis/ADJ siya/PRON\n", gold=True)
    Sentence.objects.filter(pk=team.sentence(1).pk).update(double=True)
    second = [
        Edit(token=word.token, tag=team.key(code), version=0, layer=Layer.SECOND)
        for word, code in zip(team.words(1), ("ADV", "PRON"), strict=True)
    ]
    team.send(team.lead, *second)
    assert (gold(team), team.gold_words) == ([None, None], 0)
    merge = change(team, "merge", "ADV", into="ADJ")
    assert (gold(team), team.gold_words) == (["ADJ", "PRON"], 2)
    take_back(team, merge)
    assert (gold(team), team.gold_words) == ([None, None], 0)


def test_unsaved_edits_suggestions_and_past_rounds_stay_right(team):
    first = team.open_first_round()
    team.finish_round(first)
    work()
    figures = score(first)
    number = team.project.rounds.get(number=2).portions.first().places.first().sentence.number
    unsaved = team.edit(team.words(number)[0], "NOUN")
    version = palette(team.project)["version"]
    address, client = f"{team.url}tags/palette/?version={version}", client_of(team.viewer.user)
    assert client.get(address).status_code == 204

    change(team, "merge", "NOUN", into="PROPN")
    work()
    _write, saved = team.send(team.annotator, unsaved)
    assert (saved.conflicts, team.words(number)[0].code) == ([], "PROPN")
    assert "NOUN" not in {word.code for word in team.words(number)}
    assert client.get(address).json()["merged"] == {unsaved.tag: team.key("PROPN")}
    first.refresh_from_db()
    assert score(first) == figures
