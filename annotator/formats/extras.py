"""The `extra` of a word or sentence: a JSON object with the one-letter keys below.

These are stored for good. A key may be added, but never given another meaning.
"""

import json
from typing import Any

from annotator.formats.records import Word

# Of a word.
LEMMA = "l"
UPOS = "u"
XPOS = "x"
FEATURES = "f"
HEAD = "h"
RELATION = "r"
DEPENDENCIES = "d"
MISC = "m"
RANGE = "w"  # On a multiword token's first word: [number of words, form, the other 8 columns].
PART = "p"  # 1 on its other words.
FURTHER_COLUMNS = "v"  # A vertical file's columns after the tag. The first is the lemma.
MARKUP_BEFORE = "b"  # Markup lines of a vertical file. A sentence may have these too.
NAMED = "o"  # A table's other cells, by heading. On a sentence, its other JSON members.

# Of a sentence.
MARKUP_AFTER = "a"
COMMENTS = "c"  # CoNLL-U comment lines. 0 stands for the line of its id, and 1 of its text.
EMPTY_NODES = "e"  # [[number of words before it, line], ...]
TAG_COLUMN = "t"  # UPOS or XPOS, as above.
CHECKSUM = "k"  # CRC-32 of the text, forms and heads as they were read.
HEADINGS = "n"  # The headings of a table's other columns.

Extra = dict[str, Any]

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


def pack(extra: Extra) -> str:
    kept = {key: value for key, value in extra.items() if value}
    return _encode(kept) if kept else ""


def unpack(extra: str) -> Extra:
    return _decode(extra)[0] if extra else {}


def lemma_in(extra: Extra) -> str:
    lemma: str = extra.get(LEMMA) or extra.get(FURTHER_COLUMNS, [""])[0]
    # TreeTagger's ways to say that there is none.
    return "" if LEMMA not in extra and lemma in ("-", "<unknown>") else lemma


def lemma_of(word: Word) -> str:
    return lemma_in(unpack(word.extra)) if word.extra else ""


def upos_of(word: Word) -> str:
    """The UPOS that its file gave it."""
    upos: str = unpack(word.extra).get(UPOS, "") if f'"{UPOS}":' in word.extra else ""
    return upos
