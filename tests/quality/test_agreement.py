import pytest

from annotator.corpus.models import Layer
from annotator.quality import summaries
from annotator.quality.agreement import by_level
from annotator.quality.models import Pairing, PairTotal
from annotator.quality.round_work import Pair
from annotator.rounds.loop import close_early
from annotator.rounds.portions import claim_portion
from annotator.tagsets.tree import Node, TagTree
from annotator.workflow.writes import Recut
from benchmarks.visitor import sentences_on
from tests.quality.steps import tag
from tests.team import Team, client_of, work
from tests.texts import FILIPINO, tagged, untagged


def page(team, path, member=None):
    work()
    return client_of((member or team.lead).user).get(f"{team.url}quality/{path}")


def overall(team):
    return [line.agreement[:2] for line in page(team, "agreement/").context["kinds"]]


def test_nine_of_ten_agree_and_the_lead_decides_the_tenth(double):
    team = double
    tag(team, team.annotator, 7)
    tag(team, team.other, 7, {0: "X"})
    assert overall(team) == [(10, 90), (10, 90), (0, None)]
    queue = page(team, "adjudicate/")
    ((row, (dispute,)),) = queue.context["items"]
    names = [member.user.username for member in (team.annotator, team.other)]
    assert dispute.choices == [(1, names[0], "VERB", ""), (2, names[1], "X", "")]
    assert [word.state for word in sentences_on(queue.text)[7]] == ["blank"] + ["accepted"] * 9
    assert (row.words[0].tag, row.words[0].ranked) == ("", f"{team.key('VERB')}: {team.key('X')}:")

    team.send(team.lead, team.edit(row.words[0], "VERB"))
    work()
    assert team.sentence(7).gold_words == 10
    assert "No disagreement is waiting" in page(team, "adjudicate/").text
    assert (Pairing.objects.exists(), PairTotal.objects.exists()) == (False, True)
    assert overall(team)[0] == (10, 90)
    theirs = page(team, f"people/{team.other.user_id}/").context
    assert theirs["against_colleagues"] == theirs["against_gold"] == [(("X", "VERB"), 1)]
    assert page(team, f"people/{team.annotator.user_id}/").context["against_gold"] == []


def test_nothing_shows_until_both_have_finished(double):
    team = double
    tag(team, team.annotator, 7, {0: "SYM"})
    team.send(team.other, team.edit(team.words(7, team.other)[0], "X"))
    for path in ("", "agreement/", "adjudicate/", f"people/{team.annotator.user_id}/"):
        assert "SYM</b" not in page(team, path).text
    assert not summaries.pairs(team.project)
    close_early(team.project.rounds.get(number=1), team.lead.user)
    work()
    assert not summaries.pairs(team.project)


def test_changing_ones_mind_after_seeing_the_other_does_not_raise_agreement(db):
    team = Team(double_percent=100)
    first = team.open_first_round(end=9)
    for member in (team.annotator, team.other):
        claim_portion(member)
    tag(team, team.annotator, 7, shown=None)
    tag(team, team.other, 7, {0: "X"}, shown=None)
    word = team.words(7, team.other)[0]
    _, saved = team.send(team.other, team.edit(word, "VERB", layer=Layer.SECOND, version=1))
    first.refresh_from_db()
    assert (saved.conflicts, first.state, team.sentence(7).gold_words) == ([], "open", 10)
    assert overall(team) == [(10, 90), (0, None), (10, 90)]


def test_a_deferred_word_is_a_dispute_but_is_not_compared(double):
    team = double
    tag(team, team.annotator, 7, {0: None}, defer=True, comment="")
    tag(team, team.other, 7)
    assert overall(team)[0] == (9, 100)
    ((_, (dispute,)),) = page(team, "adjudicate/").context["items"]
    assert [(choice.key, choice.code) for choice in dispute.choices] == [(0, ""), (1, "VERB")]


def test_a_tag_above_the_level_agrees_at_its_own_and_is_not_scored_below():
    noun, common, proper, verb = 1, 2, 3, 4
    nodes = [Node(noun, "N"), Node(verb, "V")]
    nodes += [Node(common, "NC", "", noun, 2), Node(proper, "NP", "", noun, 2)]
    tags = {(common, common): 5, (common, proper): 2, (noun, proper): 2, (noun, verb): 1}
    pairs = {Pair(1, 2, *both, False): words for both, words in tags.items()}
    lines = by_level(pairs, TagTree(nodes, ["class", "kind"], 2, ""))
    assert [line.agreement[:2] for line in lines] == [(10, 90), (8, pytest.approx(62.5))]


def test_a_persons_page_is_for_them_and_the_leads(team):
    own = f"people/{team.annotator.user_id}/"
    assert page(team, own, team.annotator).status_code == 200
    assert page(team, own, team.other).status_code == 404
    assert page(team, f"people/{10**30}/").status_code == 404
    assert team.annotator.user.username not in page(team, "", team.other).text


def test_each_word_is_compared_once_over_open_and_closed_rounds(db):
    team = Team(double_percent=100, batch_size=4)
    team.load(tagged(FILIPINO[:6]), gold=True)
    team.load(untagged(FILIPINO[6:7] * 3), gold=False)
    for number in (7, 8, 9):
        work()
        for member, last in ((team.annotator, "SYM"), (team.other, "X" if number == 9 else "SYM")):
            claim_portion(member)
            codes = zip(team.words(number, member), ["SYM"] * 9 + [last], strict=True)
            team.send(member, *(team.edit(word, code) for word, code in codes))
    assert overall(team)[0] == (30, pytest.approx(100 * 29 / 30))
    summaries.summarise(team.project)
    assert (overall(team)[0][0], PairTotal.objects.get().count) == (30, 20)


def test_a_lead_who_settles_a_dispute_by_recutting_does_not_raise_agreement(double):
    team = double
    tag(team, team.annotator, 7)
    tag(team, team.other, 7, {0: "X"})
    word = team.words(7, team.lead)[0]
    team.send(team.lead, recut=Recut(do="split", token=word.token, form=word.form, cuts=[2]))
    assert len(team.words(7, team.lead)) == 11
    assert overall(team)[0] == (10, 90)


def test_a_word_that_was_split_before_both_finished_is_compared_in_its_parts(double):
    team = double
    tag(team, team.annotator, 7)
    word = team.words(7, team.other)[0]
    team.send(team.other, recut=Recut(do="split", token=word.token, form=word.form, cuts=[2]))
    for member in (team.other, team.annotator):
        team.send(member, *(team.edit(word, "X") for word in team.words(7, member)))
    assert overall(team)[0] == (11, 100)


def test_two_people_are_one_pair_whichever_was_stored_first(team):
    one, other = team.annotator.user_id, team.other.user_id
    noun, verb = int(team.key("NOUN")), int(team.key("VERB"))
    for pair in (Pair(one, other, noun, verb, False), Pair(other, one, verb, noun, False)):
        PairTotal.objects.create(project=team.project, count=2, **pair._asdict())
    assert len(page(team, "agreement/").context["by_people"]) == 1
    assert page(team, f"people/{one}/").context["against_colleagues"] == [(("NOUN", "VERB"), 4)]
