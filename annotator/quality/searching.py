"""Searching all of a project's gold for errors. Only a worker imports this."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from django.db import transaction
from django.utils.translation import gettext as _

from annotator.corpus.reading import in_order, tokens_of
from annotator.corpus.visibility import visible_sentences
from annotator.database.bulk import insert_rows
from annotator.jobs.models import Job
from annotator.projects.models import Project
from annotator.quality.findings import MOST_FINDINGS, standing_verdicts
from annotator.quality.models import Finding
from annotator.rounds.examples import labels_of, resources
from annotator.rounds.vectors import encoder_behind, with_vectors
from annotator.tagsets.tree import TagTree
from taggers.error_finding import Suspect, find_suspects
from taggers.progress import Progress, part_of
from taggers.records import Sentence

# Each token's id, gold and form, sentence by sentence.
Read = list[list[tuple[int, int, str]]]


def search_task(job: Job, progress: Progress) -> str:
    count = f"{search(job.project, progress):,}"
    return _("Gold words whose tag may be wrong: %(count)s.") % {"count": count}


def search(project: Project, progress: Progress) -> int:
    """Replace the project's findings, and return their number. No lock is held while it works."""
    tree = TagTree.of(project)
    labels = labels_of(tree)
    read: Read = []
    for page in in_order(project, visible_sentences(project).filter(gold_words__gt=0)):
        read += tokens_of([row.id for row in page], "id", "gold", "form").values()
    gold = [
        Sentence([form for *_ids, form in words], [labels.get(tag) for _id, tag, _form in words])
        for words in read
    ]
    gold = with_vectors(project, gold, part_of(progress, 0, 0.2))
    known = resources(project, tree, with_text=False)
    suspects = find_suspects(
        gold,
        resources=replace(known, encoder=encoder_behind(project, gold)),
        progress=part_of(progress, 0.2, 1),
    )
    rows = list(islice(_undismissed(project, suspects, read), MOST_FINDINGS))
    with transaction.atomic():
        project.lock()
        project.findings.all().delete()
        insert_rows(Finding, "project_id token_id tag_id rival_id evidence", rows)
    return len(rows)


def _undismissed(
    project: Project, suspects: Sequence[Suspect], read: Read
) -> Iterator[tuple[int, int, int, int, str]]:
    verdicts = standing_verdicts().filter(action__project=project)
    dismissed = set(verdicts.values_list("token", "tag"))
    for suspect in suspects:
        token, tag, _form = read[suspect.sentence][suspect.position]
        if (token, tag) not in dismissed:
            evidence = {
                **suspect.evidence._asdict(),
                "tagger_disagrees": suspect.evidence.tagger_disagrees,
            }
            yield project.pk, token, tag, int(suspect.rival), json.dumps(evidence)
