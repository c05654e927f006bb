"""Cross-validating every tagger on a project's gold."""

from dataclasses import replace
from functools import partial

from annotator.comparison.models import LastComparison
from annotator.corpus.models import Tally
from annotator.jobs.models import Job
from annotator.rounds.examples import all_gold, resources
from annotator.rounds.vectors import encoder_behind, with_vectors
from annotator.tagsets.tree import TagTree
from taggers.catalog import NAMES, make_tagger
from taggers.comparison.cross_validation import compare
from taggers.progress import Progress, part_of


def compare_taggers(job: Job, progress: Progress) -> None:
    project = job.project
    gold_words = Tally.of(project).gold_words
    tree = TagTree.of(project)
    encoding = 0.2 if project.encoder else 0
    gold = with_vectors(project, all_gold(project, tree), part_of(progress, 0, encoding))
    known = resources(project, tree, with_text=True)
    comparison = compare(
        {name: partial(make_tagger, name) for name in NAMES},
        gold,
        resources=replace(known, encoder=encoder_behind(project, gold)),
        progress=part_of(progress, encoding, 1),
    )
    results = [
        replace(result, by_tag={tree.code(int(tag)): e for tag, e in result.by_tag.items()})
        for result in comparison.results
    ]
    LastComparison.keep(project, gold_words, replace(comparison, results=results))
