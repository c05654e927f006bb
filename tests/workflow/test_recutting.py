from collections import Counter

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotator.corpus.models import Tally, Token, Usage
from annotator.corpus.visibility import visible_sentences, visible_tokens
from annotator.errors import Refusal
from annotator.grid.word_details import earlier_forms, history
from annotator.reports.round_table import round_table
from annotator.rounds.loop import close_early
from annotator.workflow.saving import save_write
from annotator.workflow.writes import Recut
from tests.team import Team
from tests.transfer.test_importing import CONLLU


def fix(team, word, do, member=None, **fields):
    recut = Recut(do=do, token=word.token, form=word.form, **fields)
    return team.send(member or team.annotator, recut=recut)[0]


def forms(team, number):
    return [word.form for word in team.words(number)]


@pytest.fixture
def khmer(db):
    team = Team(language="km")
    team.load("ខ្ញុំទៅផ្សារ\tVERB\nហើយ\tADV\n\n", gold=True)
    return team


def test_a_word_is_split_in_three_with_its_text_and_its_neighbour_unchanged(khmer):
    whole, neighbour = khmer.words(1)
    write = fix(khmer, whole, "split", cuts=[5, 7])
    save_write(khmer.annotator, write)
    assert forms(khmer, 1) == ["ខ្ញុំ", "ទៅ", "ផ្សារ", "ហើយ"]
    assert [word.state for word in khmer.words(1)] == ["blank"] * 3 + ["accepted"]
    assert (khmer.words(1)[3], khmer.sentence(1).text) == (neighbour, "ខ្ញុំទៅផ្សារ ហើយ")
    (earlier,) = history(khmer.lead, Token.objects.get(pk=khmer.words(1)[0].token))
    assert earlier.tag.code == "VERB"
    khmer.send(khmer.annotator, undoes=write.id)
    assert khmer.export() == "ខ្ញុំទៅផ្សារ/VERB ហើយ/ADV\n"


@pytest.mark.parametrize("cut", [0, 1, 2, 3, 6, 12, 99, -1])
def test_no_cut_falls_inside_a_cluster(khmer, cut):
    with pytest.raises(Refusal, match="whole letters"):
        fix(khmer, khmer.words(1)[0], "split", cuts=[cut])


def test_an_undo_waits_for_the_tags_that_depend_on_it(khmer):
    split = fix(khmer, khmer.words(1)[0], "split", cuts=[5])
    tagging, _ = khmer.send(khmer.other, khmer.edit(khmer.words(1)[0], "PRON"))
    with pytest.raises(Refusal, match=f"#{khmer.project.actions.get(key=tagging.id).pk}"):
        khmer.send(khmer.annotator, undoes=split.id)
    khmer.send(khmer.other, undoes=tagging.id)
    khmer.send(khmer.annotator, undoes=split.id)
    assert len(khmer.words(1)) == 2


def test_a_merge_in_a_script_without_spaces_has_none(khmer):
    fix(khmer, khmer.words(1)[0], "merge")
    assert forms(khmer, 1) == [khmer.sentence(1).text] == ["ខ្ញុំទៅផ្សារហើយ"]


def test_a_mended_word_keeps_its_tag_and_the_text_follows(team):
    team.load("Umlan/VERB kagabi/ADV\n", gold=True)
    word = team.words(1)[0]
    fix(team, word, "mend", new_form="Umulan")
    assert "# text = Umulan kagabi\n1\tUmulan\t_\tVERB" in team.export("conllu")
    token = Token.objects.get(pk=word.token)
    assert (token.word_type.key, earlier_forms(token)[0][1]) == ("umulan", "Umlan")
    with pytest.raises(Refusal, match="changed this word meanwhile"):
        fix(team, word, "mend", new_form="Umilan")


def test_joined_sentences_keep_each_words_tag_and_status(team):
    team.open_first_round()
    team.confirm(7)
    before = team.words(7) + team.words(8)
    fix(team, before[0], "join")
    assert team.words(7) == before
    assert {word.state for word in before[-3:]} == {"suggested"}


def test_a_recut_sentence_with_a_tree_exports_without_heads(team):
    team.load(CONLLU, gold=True)
    fix(team, team.words(1)[2], "break")
    rows = [line.split("\t") for line in team.export("conllu").splitlines() if "\t" in line]
    assert {row[6] for row in rows} == {"_"}


def test_an_unusable_sentence_is_finished_and_never_gold(team):
    team.open_first_round()
    team.confirm(7)
    gold = team.gold_words
    fix(team, team.words(7)[0], "unusable")
    assert team.gold_words == gold - team.sentence(7).words
    fix(team, team.words(8)[0], "unusable")
    assert team.sentence(8).places.get().finished


def test_recut_words_are_counted_apart_from_accuracy(team):
    first = team.open_first_round()
    fix(team, team.words(7)[0], "merge")
    team.send(team.annotator, *(team.edit(word, "X") for word in team.words(7)))
    close_early(first, team.lead.user)
    figures = round_table(team.project)[0].figures
    assert (figures.recut, figures.overall.words) == (2, team.sentence(7).words - 1)


def state(team):
    tokens = visible_tokens(team.project).order_by(
        "sentence__document", "sentence__position", "position"
    )
    return list(
        tokens.values_list("pk", "form", "gold", "start", "sentence__number", "sentence__text")
    )


def assert_counts_are_right(team):
    tokens = list(visible_tokens(team.project).select_related("sentence"))
    assert all(token.sentence.text[token.start : token.end] == token.form for token in tokens)
    tally = Tally.of(team.project)
    assert tally.words == len(tokens) == sum(s.words for s in visible_sentences(team.project))
    assert tally.words == sum(document.words for document in team.project.documents.all())
    types = team.project.word_types.exclude(count=0).values_list("pk", "count")
    assert dict(types) == Counter(token.word_type_id for token in tokens)
    usages = Usage.objects.exclude(count=0).values_list("word_type", "tag", "count")
    gold = Counter((token.word_type_id, token.gold_id) for token in tokens if token.gold_id)
    assert ({(w, t): n for w, t, n in usages}, tally.gold_words) == (gold, gold.total())


@pytest.fixture
def started(team):
    team.open_first_round(end=10)
    return team


FIXES = st.sampled_from(["split", "merge", "mend", "break", "join", "unusable"])


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=st.lists(st.tuples(FIXES, st.integers(36, 56)), min_size=2, max_size=7))
def test_any_fixes_keep_the_counts_and_their_undos_bring_all_back(started, steps):
    team, writes = started, []
    with transaction.atomic():
        before = state(team)
        for do, index in steps:
            token, form = state(team)[index][:2]
            recut = Recut(do=do, token=token, form=form, cuts=[1], new_form="bago")
            try:
                writes.append(team.send(team.annotator, recut=recut)[0])
            except Refusal:
                continue
        assert_counts_are_right(team)
        for write in reversed(writes):
            team.send(team.annotator, undoes=write.id)
        assert state(team) == before
        assert_counts_are_right(team)
        transaction.set_rollback(True)
