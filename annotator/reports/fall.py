"""Why a round's accuracy fell, in three ways that each add up to the whole fall."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from annotator.reports.breakdown import Group, Label, Part, part_of, parts_by
from annotator.reports.intervals import fell_beyond_chance
from annotator.rounds.figures import Share


class Fall(NamedTuple):
    """Every amount is in percentage points lost. One below zero is a gain."""

    before: Part
    now: Part
    points: float
    beyond_chance: bool
    # What the change in their share would have cost, had both kinds been tagged as well as before.
    more_unknown: float
    on_known: float
    on_unknown: float
    # By document: its errors beyond those that the earlier accuracy would give on as many words.
    documents: list[tuple[int, float]]
    # By gold tag: its errors per 100 words of the round, less the same in the earlier round.
    tags: list[tuple[str, float]]


def explain_fall(
    earlier: Sequence[Group],
    later: Sequence[Group],
    later_documents: Mapping[int, Part],
    code_now: Callable[[Label], str],
) -> Fall | None:
    """None unless it fell. `code_now` follows an earlier tag through renames and merges."""
    before, now = part_of(earlier), part_of(later)
    if not before.overall.words or not now.overall.words:
        return None
    points = _rate(before.overall) - _rate(now.overall)
    if points <= 0:
        return None
    # A kind of word that the earlier round lacked is taken to have been as hard then as now.
    known = _rate(before.known if before.known.words else now.known)
    unknown = _rate(before.unknown if before.unknown.words else now.unknown)
    share = _rate(now.unknown_share) / 100
    words = now.overall.words
    documents: dict[int, float] = {
        document: (_rate(before.overall) - _rate(part.overall)) * part.overall.words / words
        for document, part in later_documents.items()
    }
    tags: dict[str, float] = {
        code: 100 * part.errors / words
        for code, part in parts_by(later, lambda group: group.gold.code).items()
    }
    for code, part in parts_by(earlier, lambda group: code_now(group.gold)).items():
        tags[code] = tags.get(code, 0) - 100 * part.errors / before.overall.words
    return Fall(
        before,
        now,
        points,
        fell_beyond_chance(before.overall, now.overall),
        (share - _rate(before.unknown_share) / 100) * (known - unknown),
        (1 - share) * (known - _rate(now.known)),
        share * (unknown - _rate(now.unknown)),
        sorted(documents.items(), key=lambda item: -item[1]),
        sorted(tags.items(), key=lambda item: -item[1]),
    )


def _rate(share: Share) -> float:
    return share.percent or 0
