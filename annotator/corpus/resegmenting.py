"""Replacing machine-cut words that nobody has touched. The text stays as it is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import F

from annotator.corpus.models import SPACING, Document, Origin, Sentence, Tally, Token, WordType
from annotator.corpus.reading import tokens_of
from annotator.corpus.word_types import word_types_for
from annotator.database.bulk import add_to_counts, insert_rows, set_column
from annotator.projects.models import Project


class Span(NamedTuple):
    start: int
    end: int
    doubtful: bool


def resegment(project: Project, cuts: Mapping[Sentence, Sequence[Span]]) -> None:
    """Cut the sentences at these spans. A word that stays keeps its identity.

    The caller holds the lock.
    """
    present = tokens_of([sentence.pk for sentence in cuts], "start", "end", "id", "word_type")
    forms = {s.text[start:end] for s, spans in cuts.items() for start, end, _ in spans}
    types = word_types_for(project, forms)
    counts: Counter[int] = Counter()
    gained: Counter[int] = Counter()
    positions, doubts, retired, rows = {}, {}, [], []
    for sentence, spans in cuts.items():
        old = {(start, end): rest for start, end, *rest in present[sentence.pk]}
        gained[sentence.document_id] += len(spans) - len(old)
        if list(old) != [span[:2] for span in spans]:
            changes = {"words": len(spans), "revision": F("revision") + 1}
            Sentence.objects.filter(pk=sentence.pk).update(**changes)
        for index, (start, end, doubtful) in enumerate(spans, 1):
            if kept := old.pop((start, end), None):
                positions[kept[0]], doubts[kept[0]] = index * SPACING, doubtful
                continue
            form = sentence.text[start:end]
            counts[types[form]] += 1
            place = (sentence.pk, index * SPACING, start, end, int(Origin.MACHINE))
            rows.append((*place, form, types[form], doubtful))
        retired += [token for token, _word_type in old.values()]
        counts.subtract(word_type for _token, word_type in old.values())
    set_column(Token, "position", positions)
    set_column(Token, "doubtful_cut", doubts)
    if not rows:
        return
    summary = f"The segmenter cut {len(retired)} words again."
    action = project.actions.create(kind="segment", details={"summary": summary})
    set_column(Token, "retired_by_id", dict.fromkeys(retired, action.pk))
    insert_rows(Token, "sentence_id position start end origin form word_type_id doubtful_cut", rows)
    add_to_counts(WordType, {word_type: n for word_type, n in counts.items() if n})
    add_to_counts(Document, gained, "words")
    Tally.add(project, words=counts.total())
