import pytest

from annotator.corpus.models import Layer, Sentence
from annotator.errors import Refusal
from annotator.reports.round_table import round_table
from annotator.rounds.loop import close_early, hand_in
from annotator.rounds.portions import claim_portion, send_back, take_back
from annotator.workflow.project_settings import change_settings
from annotator.workflow.writes import Recut
from tests.team import Team, client_of, work
from tests.texts import FILIPINO, pairs, untagged


def numbers(round_):
    return sorted(set(round_.portions.values_list("places__sentence__number", flat=True)))


def test_blind_sentences_show_no_suggestions_and_have_their_own_accuracy(db):
    team = Team(blind_percent=40)
    first = team.open_first_round()
    blind = list(Sentence.objects.filter(blind=True))
    assert len(blind) == round(len(numbers(first)) * 0.4)
    first.portions.update(assignee=team.annotator.user)
    for portion in first.portions.all():
        portion.holders.add(team.annotator.user)
    assert {(word.state, word.ranked) for word in team.words(blind[0].number)} == {("blank", "")}
    team.finish_round(first)
    assert round_table(team.project)[0].figures.blind.words == sum(s.words for s in blind)


@pytest.fixture
def double(db):
    """Sentence 7, of ten words, is dealt to two people."""
    team = Team(double_percent=100)
    team.open_first_round(end=7)
    assert [claim_portion(member).layer for member in (team.annotator, team.other)] == [0, 1]
    return team


def disagree_on_the_first_word(team):
    team.confirm(7)
    codes = ["X", *(code for _, code in pairs(FILIPINO[6])[1:])]
    words = zip(team.words(7, team.other), codes, strict=True)
    team.send(team.other, *(team.edit(word, code) for word, code in words))


def test_neither_of_two_taggers_can_see_the_others_work(double):
    team = double
    team.send(team.annotator, *(team.edit(word, "SYM") for word in team.words(7)))
    word = team.words(7, team.other)[0]
    assert word.state == "suggested"
    client = client_of(team.other.user)
    main = team.sentence(7).places.get(portion__layer=Layer.MAIN).portion
    assert "<b>SYM" not in client.get(main.get_absolute_url()).text
    for path in (
        f"words/{word.token}/",
        f"suggestions/?sentence={team.sentence(7).pk}",
        "history/",
    ):
        assert "SYM" not in client.get(team.url + path).text
    # Asking for the other's layer would have brought their tag back as a conflict.
    assert team.send(team.other, team.edit(word, "X", layer=0))[1].conflicts == []
    assert team.words(7)[0].code == "SYM"


def test_nobody_is_dealt_both_twins(double):
    team = double
    for portion in team.project.rounds.get(number=1).portions.all():
        take_back(portion, team.lead.user)
    first = claim_portion(team.other)
    assert (first.layer, claim_portion(team.other, besides=[first.pk])) == (Layer.SECOND, None)


def test_the_lead_decides_the_tenth_word_and_both_originals_stay(double):
    team = double
    disagree_on_the_first_word(team)
    assert team.sentence(7).gold_words == 0
    assert "decided its disagreements" in client_of(team.lead.user).get(team.url).text
    words = team.words(7, team.lead)
    assert [word.state for word in words] == ["blank"] + ["accepted"] * 9
    assert words[0].ranked == f"{team.key('VERB')}: {team.key('X')}:"
    with pytest.raises(Refusal, match="only a lead"):
        team.send(team.other, team.edit(words[0], "X"))
    team.send(team.lead, team.edit(words[0], "AUX"))
    assert team.export().splitlines()[6] == FILIPINO[6].replace("VERB", "AUX")
    tags = team.sentence(7).tokens.earliest("position").annotations.order_by("layer")
    assert [annotation.tag.code for annotation in tags] == ["VERB", "X", "AUX"]
    figures = round_table(team.project)[0].figures
    assert (figures.overall.words, figures.disputed) == (10, 0)


def test_a_round_awaits_its_adjudication_and_the_next_does_not(double):
    team = double
    disagree_on_the_first_word(team)
    team.load(untagged(FILIPINO[7:9]), gold=False)
    work()
    assert [r.state for r in team.project.rounds.order_by("number")] == ["closed", "open", "open"]
    close_early(team.project.rounds.get(number=1), team.lead.user)
    assert round_table(team.project)[0].figures.disputed == 10


def test_recutting_a_disputed_sentence_leaves_it_with_the_lead(double):
    team = double
    disagree_on_the_first_word(team)
    word = team.words(7, team.lead)[0]
    team.send(team.lead, recut=Recut(do="merge", token=word.token, form=word.form))
    assert claim_portion(team.annotator) is None
    team.send(team.lead, *(team.edit(word, "SYM") for word in team.words(7, team.lead)))
    assert team.project.rounds.get(number=1).state == "closed"


def test_a_round_that_closes_late_logs_the_corpus_without_later_rounds(double):
    team = double
    disagree_on_the_first_word(team)
    change_settings(team.lead, {"double_percent": 0})
    team.load(untagged(FILIPINO[7:9]), gold=False)
    work()
    before = team.gold_words
    team.finish_round(team.project.rounds.get(number=2))
    team.confirm(7, team.lead)
    assert team.project.rounds.get(number=1).corpus_size == before + 10 < team.gold_words


def test_closing_early_frees_a_sentence_that_only_one_person_finished(double):
    team = double
    team.confirm(7)
    close_early(team.project.rounds.get(number=1), team.lead.user)
    sentence = team.sentence(7)
    assert (sentence.gold_words, sentence.sealed, sentence.pooled) == (10, False, False)


def test_a_portion_sent_back_holds_its_round_open_until_it_is_handed_in(team):
    first = team.open_first_round(end=8)
    portion = claim_portion(team.annotator)
    team.confirm(7)
    send_back(portion, team.lead.user, "Look at the numerals.")
    team.confirm(8)
    assert claim_portion(team.annotator) == portion
    assert (
        "Look at the numerals."
        in client_of(team.annotator.user).get(portion.get_absolute_url()).text
    )
    hand_in(portion, team.annotator.user)
    first.refresh_from_db()
    assert first.state == "closed"


def test_a_random_batch_is_drawn_from_the_whole_pool(db):
    team = Team(batch_choice="random")
    first = team.open_first_round(end=160)
    assert numbers(first)[-1] - numbers(first)[0] > 30
    assert 40 <= first.words.count() < 55


def test_an_informative_batch_passes_over_what_the_tagger_knows(db):
    team = Team(batch_choice="informative")
    team.load("\n".join(FILIPINO[:6]), gold=True)
    team.load(untagged(FILIPINO[:6] * 2 + FILIPINO[40:47]), gold=False)
    work()
    assert min(numbers(team.project.rounds.get(number=1))) > 18


def test_batches_take_only_from_chosen_documents_that_are_not_excluded(db):
    team = Team(batch_choice="documents")
    for index, name in enumerate(["plain", "excluded", "chosen"]):
        team.load(untagged([FILIPINO[10 + index]]), gold=False, name=name, format="text")
    team.project.documents.exclude(title="plain").update(chosen=True)
    team.project.documents.filter(title="excluded").update(excluded=True)
    team.load("\n".join(FILIPINO[:6]), gold=True)
    work()
    assert numbers(team.project.rounds.get(number=1)) == [3]


def test_closing_early_keeps_the_work_of_a_second_tagger_too(double):
    double.confirm(7, double.other)
    close_early(double.project.rounds.get(number=1), double.lead.user)
    assert double.export().splitlines()[6] == FILIPINO[6]


def test_a_double_sentence_that_is_recut_later_goes_to_the_lead(double):
    team = double
    team.confirm(7)
    team.confirm(7, team.other)
    word = team.words(7, team.lead)[0]
    team.send(team.lead, recut=Recut(do="merge", token=word.token, form=word.form))
    assert not team.sentence(7).pooled
    team.send(team.lead, team.edit(team.words(7, team.lead)[0], "X"))
    assert team.sentence(7).gold_words == 9


def test_edits_that_arrive_after_their_round_has_closed_still_land(team):
    first = team.open_first_round()
    claim_portion(team.annotator)
    edits = [team.edit(word, "X", layer=0) for word in team.words(7)]
    change_settings(team.lead, {"blind_percent": 100, "double_percent": 100})
    close_early(first, team.lead.user)
    work()
    assert team.send(team.annotator, *edits)[1][:2] == ([], [])
    assert team.sentence(7).gold_words == len(edits)
