import pytest

from annotator.errors import Refusal
from annotator.reports.round_table import round_table
from annotator.rounds import opening
from annotator.rounds.dealing import stage
from annotator.rounds.loop import close_early, start_next
from annotator.rounds.opening import open_round
from annotator.rounds.portions import claim_portion, take_back
from taggers.progress import no_progress
from tests.team import Team, work
from tests.texts import FILIPINO, tagged, untagged


def states(team):
    return list(team.project.rounds.order_by("number").values_list("state", flat=True))


def numbers(round_):
    return sorted(round_.portions.values_list("places__sentence__number", flat=True))


def test_tagging_the_seed_by_hand_starts_the_first_round(team):
    team.load(untagged(FILIPINO[:30]), gold=False)
    team.finish_round(team.project.rounds.get())
    assert states(team) == ["closed", "preparing"]
    work()
    first = team.project.rounds.get(number=1)
    assert (first.state, first.trained_words, numbers(first)[0]) == ("open", team.gold_words, 7)
    assert 40 <= team.gold_words < 50


def test_gold_imported_after_the_text_ends_the_seed_and_frees_its_portions(team):
    team.load(untagged(FILIPINO[6:30]), gold=False)
    claim_portion(team.annotator)
    team.load(tagged(FILIPINO[:6]), gold=True)
    work()
    assert numbers(team.project.rounds.get(number=1))[0] == 1


def test_imported_gold_shortens_the_seed(team):
    team.load(tagged(FILIPINO[:5]), gold=True)
    team.load(untagged(FILIPINO[5:30]), gold=False)
    assert claim_portion(team.annotator).places.count() == 1
    assert claim_portion(team.other) is None


def test_the_seed_cannot_end_with_no_gold(team):
    with pytest.raises(Refusal, match="nothing to learn from"):
        close_early(team.project.rounds.get(), team.lead.user)


def test_a_batch_is_whole_sentences_and_finishing_it_starts_the_next(team):
    first = team.open_first_round()
    sizes = [team.sentence(number).words for number in numbers(first)]
    assert sum(sizes[:-1]) < 40 <= sum(sizes)
    team.finish_round(first)
    work()
    assert states(team) == ["closed", "closed", "open"]
    (row,) = round_table(team.project)
    assert row.figures.overall.words == sum(sizes) == row.corpus_size - row.trained_words


def test_a_round_closed_early_is_scored_on_what_was_checked(team):
    first = team.open_first_round()
    words = team.words(7)
    edits = [team.edit(word, word.code) for word in words[:3]]
    edits += [team.edit(words[3], "X"), team.edit(words[4], None, defer=True, comment="Which?")]
    team.send(team.annotator, *edits)
    close_early(first, team.lead.user)
    work()
    figures = round_table(team.project)[0].figures
    assert (figures.overall.percent, figures.overall.words, figures.deferred) == (75, 4, 1)
    assert figures.unchecked == first.words.count() - 5
    second = team.project.rounds.get(number=2)
    assert second.trained_words == first.trained_words + 4
    assert numbers(second) == numbers(first)
    assert not second.words.filter(token__in=[word.token for word in words[:4]]).exists()


def test_a_deferred_word_finishes_its_sentence_without_being_gold(team):
    first = team.open_first_round(end=7)
    *rest, last = team.words(7)
    edits = [team.edit(word, word.code) for word in rest]
    team.send(team.annotator, *edits, team.edit(last, None, defer=True))
    assert states(team) == ["closed", "closed"]
    assert team.gold_words == first.trained_words + len(rest)


def test_later_edits_leave_a_rounds_figures_alone(team):
    team.finish_round(team.open_first_round())
    before = round_table(team.project)
    team.send(team.lead, *(team.edit(word, "X") for word in team.words(7)))
    assert round_table(team.project) == before


def test_importing_text_restarts_a_loop_that_ran_dry(team):
    team.finish_round(team.open_first_round(end=8))
    team.load(untagged(FILIPINO[8:20]), gold=False)
    work()
    assert states(team) == ["closed", "closed", "open"]


def test_opening_twice_opens_once(team):
    first = team.open_first_round()
    open_round(team.project, no_progress)
    assert states(team) == ["closed", "open"]
    assert first.words.count() == sum(portion.words for portion in first.portions.all())


def test_overlapping_rounds_share_no_sentence(team):
    first = team.open_first_round()
    start_next(team.project)
    start_next(team.project)
    work()
    team.finish_round(first)
    assert states(team) == ["closed", "closed", "open"]
    assert min(numbers(team.project.rounds.get(number=2))) > max(numbers(first))


def test_people_get_portions_of_their_own_and_return_to_them(team):
    team.open_first_round()
    mine, theirs = claim_portion(team.annotator), claim_portion(team.other)
    assert mine != theirs
    assert claim_portion(team.annotator) == mine


def test_a_portion_taken_back_goes_to_the_next_person_with_its_work(team):
    team.open_first_round()
    portion = claim_portion(team.annotator)
    team.send(team.annotator, team.edit(team.words(7)[0], "X"))
    take_back(portion, team.lead.user)
    assert claim_portion(team.other) == portion
    assert team.words(7, team.other)[0].code == "X"


def test_a_removed_members_portion_is_free_again(team):
    team.open_first_round()
    portion = claim_portion(team.annotator)
    team.annotator.delete()
    assert claim_portion(team.other) == portion


def test_answering_the_seeds_last_question_ends_it(db):
    team = Team(seed_size=6)
    team.load(untagged(FILIPINO[:4]), gold=False)
    claim_portion(team.annotator)
    first, *rest = team.words(1)
    team.send(
        team.annotator, team.edit(first, None, defer=True), *(team.edit(w, "X") for w in rest)
    )
    assert states(team) == ["open"]
    team.send(team.lead, team.edit(team.words(1)[0], "ADV"))
    assert states(team) == ["closed", "preparing"]


def test_a_run_that_another_has_taken_over_from_opens_nothing(team, monkeypatch):
    team.load(tagged(FILIPINO[:6]), gold=True)
    team.load(untagged(FILIPINO[6:30]), gold=False)

    def overtaken(round_, pretags):
        staged = stage(round_, pretags)
        second = team.project.rounds.get(number=1)
        second.model = "the second run's"
        stage(second, dict(list(pretags.items())[:1]))
        return staged

    monkeypatch.setattr(opening, "stage", overtaken)
    open_round(team.project, no_progress)
    assert states(team) == ["closed", "preparing"]
    monkeypatch.undo()
    work()
    first = team.project.rounds.get(number=1)
    assert first.words.count() == sum(portion.words for portion in first.portions.all())
