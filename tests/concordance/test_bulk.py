import re

from annotator.concordance import bulk
from annotator.corpus.models import Sentence
from tests.team import Team, client_of
from tests.texts import tagged


def preview(team, member, to, place="", **query):
    """Whether each token is ticked, in the order shown, and the place to go on from."""
    address, fields = f"{team.url}search/preview/", {"to": team.key(to), "place": place}
    page = client_of(member.user).post(address, fields, query_params=query).text
    boxes = re.findall(r'type="checkbox" value="(\d+)"([^>]*)>', page)
    ticks = {int(token): "checked" in rest for token, rest in boxes}
    return ticks, re.search('data-place="(.*?)"', page)[1]


def test_what_would_change_comes_first_and_only_what_is_gold_comes_ticked(team):
    team.load(tagged(["ang/DET aso/NOUN"] * 5), gold=True)
    team.load("may aso\n", gold=False, name="text.txt")
    words = [team.words(number)[1] for number in range(1, 7)]
    team.send(
        team.other,
        team.edit(words[2], "ADJ"),
        team.edit(words[3], None, defer=True),
        team.edit(words[4], "VERB"),
    )
    ticks, _ = preview(team, team.annotator, "VERB", form="aso")
    expected = zip((5, 0, 1, 2, 3), (False, True, True, False, False), strict=True)
    assert list(ticks.items()) == [(words[at].token, ticked) for at, ticked in expected]


def test_a_long_result_is_previewed_in_parts(team, monkeypatch):
    monkeypatch.setattr(bulk, "AT_ONCE", 3)
    team.load(tagged(["ang/DET aso/NOUN"] * 5), gold=True)
    first, place = preview(team, team.annotator, "VERB", form="aso")
    second, place = preview(team, team.annotator, "VERB", place, form="aso")
    assert [*first, *second] == [team.words(number)[1].token for number in range(1, 6)]
    assert place == ""


def test_only_a_lead_is_offered_what_two_people_have_tagged(team):
    team.load(tagged(["ang/DET aso/NOUN"] * 2), gold=True)
    Sentence.objects.filter(pk=team.sentence(1).pk).update(double=True)
    assert len(preview(team, team.annotator, "VERB", form="aso")[0]) == 1
    assert len(preview(team, team.lead, "VERB", form="aso")[0]) == 2


def test_a_tag_of_another_project_is_refused(team):
    fields = {"to": Team(slug="elsewhere").key("VERB")}
    answer = client_of(team.lead.user).post(f"{team.url}search/preview/?form=aso", fields)
    assert answer.status_code == 400
