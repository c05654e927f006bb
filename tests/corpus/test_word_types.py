import random

from annotator.formats.limits import WORD_CHARACTERS
from tests.team import client_of


def test_the_longest_word_is_stored_and_found_though_it_does_not_compress(team):
    word = "".join(map(chr, random.Random(0).sample(range(0x20000, 0x2A000), WORD_CHARACTERS)))
    team.load(f"{word}\tNOUN\n.\tPUNCT\n", gold=True, format="vertical")
    assert team.export() == f"{word}/NOUN ./PUNCT\n"
    page = (
        client_of(team.lead.user)
        .get(f"{team.url}search/", {"form": word[:9], "match": "contains"})
        .text
    )
    assert f'id="w{team.words(1)[0].token}"' in page
