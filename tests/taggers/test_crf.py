import io
import random

import numpy as np
import pytest

from taggers.catalog import make_tagger
from taggers.crf import training
from taggers.errors import TaggerError
from taggers.evaluation import calibration_error
from taggers.modelfile import load_model, save_model
from taggers.records import Resources, Sentence
from taggers.simulation import guess
from tests.taggers.toy_language import accuracy, bare, sentences

GOLD, NEW = sentences(150), sentences(60, seed=1)
ENCODED = Resources(encoder="some encoder")


def share(tagger, forms, position, tag, tags=None):
    return tagger.predict_proba([Sentence(forms, tags)])[0][position, tagger.tags_.index(tag)]


def reloaded(tagger):
    save_model(tagger, file := io.BytesIO())
    return load_model(file)


def test_new_words_are_tagged_by_ending_and_context():
    assert accuracy(make_tagger().fit(GOLD), NEW) > 0.99


def test_it_learns_from_the_first_sentence_on():
    tagger = make_tagger()
    for sentence in GOLD[:15]:
        tagger.partial_fit([sentence])
    assert accuracy(tagger, NEW) > 0.95


def test_one_decided_word_teaches_a_new_tag_and_nothing_else():
    tagger = make_tagger().fit(GOLD)
    forms = ["wow", "le", "zzzon", "kokez", "un", "sal", "."]
    tagger.partial_fit([Sentence(forms, ["INTJ", *[None] * 6])])
    assert tagger.predict([Sentence(forms)]) == [
        ["INTJ", "DET", "NOUN", "VERB", "DET", "NOUN", "."]
    ]
    assert (tagger.knows("WOW"), tagger.knows("zzzon")) == (True, False)
    assert accuracy(tagger, NEW) > 0.99


def test_a_loaded_tagger_goes_on_learning_as_the_original_does():
    tagger = make_tagger().fit(GOLD).partial_fit(NEW[:2])
    copy = reloaded(tagger)
    assert copy.partial_fit(NEW[2:5]).suggest(bare(NEW)) == tagger.partial_fit(NEW[2:5]).suggest(
        bare(NEW)
    )


def test_a_merged_tag_can_be_learnt():
    tagger = make_tagger().fit(GOLD).relabel({"ADJ": "NOUN"})
    tagger.partial_fit([Sentence(["le", "qq", "."], ["DET", "NOUN", "."])])
    assert (tagger.knows("qq"), tagger.tags_.count("NOUN")) == (True, 1)


def test_a_decided_tag_informs_its_neighbour():
    tagger = make_tagger().fit([Sentence(["x", "y"], list(tags)) for tags in ("AB", "CD") * 40])
    assert tagger.predict([Sentence(["x", "y"], [first, None]) for first in "AC"]) == [
        ["A", "B"],
        ["C", "D"],
    ]


def test_half_tagged_sentences_are_enough():
    dice = random.Random(0)
    halves = [s._replace(tags=[dice.choice([tag, None]) for tag in s.tags]) for s in GOLD]
    assert accuracy(make_tagger().fit(halves), NEW) > 0.98


def test_an_underspecified_tag_stands_for_those_below_it():
    tree = Resources(parents={"NOUN": "N", "ADJ": "N"}, underspecified=frozenset("N"))
    vague = [Sentence(["le", "sal", "kokez", "."], ["DET", "NOUN", "N", "."])] * 10
    tagger = reloaded(make_tagger().fit(GOLD + vague, resources=tree))
    assert "N" not in tagger.tags_
    assert tagger.predict(bare(vague))[0][2] in ("NOUN", "ADJ")
    assert tagger.predict([Sentence(["un", "le"], [None, "N"])])[0][1] in ("NOUN", "ADJ")


@pytest.mark.parametrize(
    "resources",
    [
        Resources(parents={"A": "P", "B": "P", "C": "Q", "D": "Q"}),
        Resources(compound_parts={"B": ["A", "E"]}),
    ],
)
def test_kindred_tags_share_evidence(resources):
    gold = [Sentence([tag * 3], [tag]) for tag in "ABCD" * 10]
    tagger = make_tagger().fit(gold, resources=resources)
    tagger.partial_fit([Sentence(["DDD"], ["A"])])
    assert share(tagger, ["DDD"], 0, "B") > 1.2 * share(tagger, ["DDD"], 0, "C")


def test_an_imported_lexicon_tags_words_that_gold_lacks():
    resources = Resources(lexicon={"Qux": ["ADJ"], "wow": ["INTJ"], "none": []})
    tagger = reloaded(make_tagger().fit(GOLD[:5], resources=resources))
    assert tagger.predict([Sentence(["qux"]), Sentence(["wow"])]) == [["ADJ"], ["INTJ"]]
    assert not tagger.knows("qux")


def test_new_words_go_to_open_classes():
    gold = [Sentence([form], [tag]) for form, tag in zip("abcde", "CCCOO", strict=True)]
    told = make_tagger().fit(gold, resources=Resources(open_classes=frozenset("O")))
    assert share(told, ["z"], 0, "O") > share(make_tagger().fit(gold), ["z"], 0, "O")
    assert told.predict([Sentence(["a"])]) == [["C"]]


def test_a_new_words_other_uses_count():
    untagged = [["le", "sal", "qq", "un", "sal", "."]] * 5
    told = reloaded(make_tagger().fit(GOLD, resources=Resources(untagged=untagged)))
    assert share(told, ["qq"], 0, "VERB") > 3 * share(make_tagger().fit(GOLD), ["qq"], 0, "VERB")


@pytest.mark.parametrize("live", [False, True])
def test_probabilities_allow_for_noisy_gold(live):
    dice = random.Random(0)
    noisy = [
        s._replace(tags=[tag if dice.random() < 0.8 else dice.choice("XYZ") for tag in s.tags])
        for s in sentences(900)
    ]
    tagger = make_tagger()
    (tagger.partial_fit if live else tagger.fit)(noisy[:500])
    right, probabilities, _ = guess(tagger, noisy[500:])
    assert calibration_error(zip(right, probabilities, strict=True)) < 0.04


@pytest.mark.parametrize("blocks", [2, 3, 17, 24])
def test_each_word_of_a_small_corpus_is_held_out_once(blocks):
    folds = training._folds(blocks, 500, quick=False)
    assert sorted(number for held in folds for number in held) == list(range(blocks))
    assert all(len(held) < blocks for held in folds)


def test_uses_that_agree_do_not_make_a_new_word_less_sure():
    forms = ["le", "sal", "qq", "un", "sal", "."]
    told = make_tagger().fit(GOLD[:10], resources=Resources(untagged=[forms] * 5))
    assert share(told, forms, 2, "VERB") > share(make_tagger().fit(GOLD[:10]), forms, 2, "VERB")


def with_vectors(count, seed, *, telling):
    """Only the vectors can tell the tags if they are `telling`, and only the forms if not."""
    random = np.random.default_rng(seed)
    labels = random.integers(3, size=(count, 8))
    vectors = (random.normal(size=(count, 8, 16)) + telling * 5 * np.eye(16)[labels]).astype("f2")
    return [
        Sentence(["a" if telling else f"{n}" for n in row], [f"T{n}" for n in row], rows)
        for row, rows in zip(labels, vectors, strict=True)
    ]


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_vectors_tell_what_forms_cannot(method):
    tagger = getattr(make_tagger(), method)(with_vectors(150, 0, telling=True), resources=ENCODED)
    tagger = reloaded(tagger)
    assert tagger.encoder_ == "some encoder"
    assert accuracy(tagger, with_vectors(30, 1, telling=True)) > 0.95


def with_homographs(count, seed):
    """What makes one word an A makes the other a B, which shared weights cannot learn."""
    random = np.random.default_rng(seed)
    words, sides = random.integers(2, size=(2, count, 8))
    vectors = (random.normal(size=(count, 8, 16)) + 5 * np.eye(16)[sides]).astype("f2")
    return [
        Sentence(["xy"[n] for n in forms], ["AB"[n] for n in labels], rows)
        for forms, labels, rows in zip(words, words ^ sides, vectors, strict=True)
    ]


def test_a_word_with_two_tags_reads_the_vectors_in_its_own_way():
    tagger, new = (
        make_tagger().fit(with_homographs(150, 0), resources=ENCODED),
        with_homographs(30, 1),
    )
    assert accuracy(tagger, new) > 0.95
    more = [Sentence(["x", "z"], ["A", "NEW"], new[0].vectors[:2])]
    copy = reloaded(tagger).partial_fit(more)
    assert copy.suggest(bare(new)) == tagger.partial_fit(more).suggest(bare(new))
    assert accuracy(copy, new) > 0.95


def test_a_homograph_with_a_label_that_the_model_lacks_is_refused():
    tagger = make_tagger().fit(with_homographs(50, 0), resources=ENCODED)
    state = tagger.get_state()
    state.arrays["homographs-labels"][-1, -1] = 2
    with pytest.raises(ValueError, match="do not fit"):
        tagger.set_state(state)


def test_vectors_that_tell_nothing_are_left_out():
    gold = with_vectors(150, 0, telling=False)
    tagger = make_tagger().fit(gold, resources=ENCODED)
    assert tagger.encoder_ is None
    assert tagger.suggest(bare(gold)) == make_tagger().fit(gold).suggest(bare(gold))


def test_vectors_of_another_encoder_are_refused():
    tagger = make_tagger().fit(with_vectors(150, 0, telling=True), resources=ENCODED)
    with pytest.raises(TaggerError, match="vectors of 16 numbers"):
        tagger.predict([Sentence(["a"], None, np.ones((1, 5), np.float16))])


def test_a_very_long_sentence_is_learnt_and_tagged():
    whole = Sentence([f for s in GOLD for f in s.forms], [t for s in GOLD for t in s.tags])
    assert accuracy(make_tagger().fit([whole]), [whole]) > 0.99


def test_the_weights_keep_to_their_budget(monkeypatch):
    free = len(make_tagger().fit(GOLD).get_state().arrays["features-hashes"])
    monkeypatch.setattr(training, "_CELLS", 5 * free // 4)
    tagger = make_tagger().fit(GOLD)
    assert len(tagger.get_state().arrays["features-hashes"]) < free / 2
    assert accuracy(tagger, NEW) > 0.95


def test_a_column_of_words_taken_for_tags_is_refused():
    with pytest.raises(TaggerError, match="2,001 different tags"):
        make_tagger().fit([Sentence(["a"], [str(number)]) for number in range(2001)])
