"""Downloading the encoder, and encoding text before anyone needs it."""

from django.utils.translation import gettext as _

from annotator import paths
from annotator.corpus.models import Tally
from annotator.database.bulk import chunks
from annotator.errors import Refusal
from annotator.jobs.models import Job
from annotator.projects.models import Project
from annotator.rounds.examples import all_gold, examples
from annotator.rounds.learning import request_learning
from annotator.rounds.models import Place, Round
from annotator.rounds.portions import coming_sentences, sentences_ahead, unfinished_portions
from annotator.rounds.vectors import MOST_WORDS, encoder_of, with_vectors
from annotator.tagsets.tree import TagTree
from taggers.encoder.preparing import prepare
from taggers.errors import TaggerError
from taggers.progress import Progress, part_of
from taggers.records import Sentence

SENTENCES_AT_ONCE = 150


def encode_ahead(job: Job, progress: Progress) -> None:
    project = job.project
    if not project.encoder or Tally.of(project).gold_words > MOST_WORDS:
        return
    if not encoder_of(project):
        try:
            prepare(project.encoder, paths.encoders(), part_of(progress, 0, 0.8))
        except TaggerError as error:
            raise Refusal(f"{error} {_('The plain tagger serves meanwhile.')}") from error
        progress = part_of(progress, 0.8, 1)
    groups = list(chunks(_needed_soonest_first(project), SENTENCES_AT_ONCE))
    for done, group in enumerate(groups, 1):
        # A round that is opening encodes what it needs, and asks for this job again.
        if project.rounds.filter(state=Round.State.PREPARING).exists():
            return
        if with_vectors(project, group, patience=0)[0].vectors is None:
            with_vectors(project, group)
            request_learning(project)
        progress(done / len(groups))


def _needed_soonest_first(project: Project) -> list[Sentence]:
    tree = TagTree.of(project)
    places = Place.objects.filter(portion__in=unfinished_portions(project), finished=False)
    coming = [*coming_sentences(project), *places.order_by("pk").values_list("sentence", flat=True)]
    coming += sentences_ahead(project)
    return all_gold(project, tree) + [example.sentence for example in examples(coming, tree)]
