from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.formats.tagsets import builtin_tagsets
from annotator.projects.models import Role
from annotator.tagsets.copying import tagset_record
from tests.retagging.lead import ask, change, errors, gold, outline, sinhala_team
from tests.team import Team, client_of


def upload(team, data, taking="replace"):
    page = ask(team, "import", file=SimpleUploadedFile("tags", data), taking=taking)
    if not errors(page):
        change(team, "import", carried=page.context["form"]["carried"].value(), taking=taking)
    return errors(page)


@pytest.mark.parametrize("format", ["json", "csv", "xlsx"])
def test_a_tag_set_goes_to_another_project_through_a_file(team, format):
    source = sinhala_team("sinhala-level3")
    change(source, "retire", "UNK")
    file = client_of(source.viewer.user).get(f"{source.url}tags.{format}")
    assert not upload(team, b"".join(file.streaming_content))
    assert replace(tagset_record(team.project), name="sinhala") == tagset_record(source.project)


def test_a_compound_with_a_description_goes_along(team):
    source = Team(tagset="filipino-mgnn", slug="other")
    source.load("a/RBW_CCP b/JJD_CCP\n", gold=True)
    change(source, "edit", "RBW_CCP", guideline="With the ligature.")
    file = client_of(source.viewer.user).get(f"{source.url}tags.csv")
    assert not upload(team, b"".join(file.streaming_content))
    (compound,) = (tag for tag in team.project.tags.all() if tag.parts)
    assert (compound.code, compound.guideline) == ("RBW_CCP", "With the ligature.")
    assert compound.parts == [int(team.key("RBW")), int(team.key("CCP"))]


def test_only_ones_own_projects_can_be_copied(team):
    source = Team(tagset="khmer-pan", slug="other")
    assert "valid choice" in errors(ask(team, "import", source="project other", taking="replace"))
    source.project.members.create(user=team.lead.user, role=Role.VIEWER)
    team.load("aso/NOUN\n", gold=True)
    change(team, "import", source="project other", taking="replace")
    assert set(outline(team)) == {*outline(source), "NOUN"}
    assert (gold(team), team.project.tags.get(code="NOUN").retired) == (["NOUN"], True)


def test_level_three_is_added_without_touching_words_or_guidelines(db):
    team = sinhala_team()
    change(team, "edit", "NNC", code="NNC", level=2, guideline="Ours.")
    before = gold(team)
    change(team, "import", source="sinhala-level3", taking="add")
    record = tagset_record(team.project)
    assert [t.code for t in record.tags] == [
        t.code for t in builtin_tagsets()["sinhala-level3"].tags
    ]
    assert (gold(team), record.working_level, record.tags[1].guideline) == (before, 3, "Ours.")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"code,parent\nA,B\nB,A\n", "line 2: The parents go round in a circle"),
        (b"code\nA\nA\n", "line 3: The code A is given twice"),
        (b"code,parent\nA,Z\n", "line 2: The parent of A, Z, is not in the tag set"),
        (b"separator,--\n\ncode\nA\n", "separator"),
        (b'{"tags": [{"code": "A", "name": "\\u0000"}]}', "NUL"),
        (b"code\n" + b"".join(b"T%d\n" % n for n in range(2001)), "at most 2000 tags"),
    ],
    ids=["cycle", "duplicate", "missing parent", "separator", "null", "too many"],
)
def test_a_bad_file_changes_nothing(team, data, message):
    before = tagset_record(team.project)
    assert message in upload(team, data)
    assert tagset_record(team.project) == before


def test_the_booklet_has_examples_from_the_gold(db):
    team = sinhala_team()
    page = client_of(team.viewer.user).get(f"{team.url}tags/booklet/").text
    assert "<mark>ලස්සන</mark>" in page
    assert "Stands in place of a noun." in page
