import argparse

import pytest

from annotator.commands import tagger_input, tagger_resources
from taggers.records import Sentence


def parsed(*arguments):
    parser = argparse.ArgumentParser()
    tagger_input.add_training_arguments(parser)
    tagger_resources.add_arguments(parser)
    tagger_resources.add_switches(parser)
    return parser.parse_args(arguments)


def test_switches_reach_the_tagger():
    options = parsed("--tagger", "svm", "--set", "window = 5", "--set", "lexical=No")
    switches = tagger_resources.chosen_tagger(options).switches
    assert switches == {"window": 5, "ambiguity": False, "lexical": False}


def test_the_language_brings_its_affixes():
    assert ("um", "infix") in tagger_resources.read_resources(
        parsed("--language", "tl"), [], None
    ).affixes


@pytest.mark.parametrize(("tags", "nouns"), [("NUM NOUN VERB", {"NOUN"}), ("NOUN a b c", set())])
def test_nouns_are_known_from_a_built_in_tag_set_that_fits(tags, nouns):
    gold = [Sentence(tags.split(), tags.split())]
    assert tagger_resources.read_resources(parsed("--tagger", "mle"), gold).nouns == nouns
