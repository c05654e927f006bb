"""Filling the demo through the functions that real work uses, so its rounds are really computed."""

from collections.abc import Sequence
from uuid import NAMESPACE_OID, uuid5

from django.db import transaction

from annotator.corpus.annotating import Decision, annotate
from annotator.corpus.models import How, Layer
from annotator.corpus.reading import latest, tokens_of
from annotator.formats.reading import read_file
from annotator.formats.records import Sentence
from annotator.formats.writing import write
from annotator.jobs.models import Job
from annotator.paths import FIXTURES
from annotator.projects.models import Project
from annotator.rounds.models import Place, Round
from annotator.rounds.opening import open_round
from annotator.tagsets.tree import TagTree
from annotator.transfer.importing import import_files
from annotator.transfer.survey import Options, Upload
from annotator.workflow.consequences import after_tagging
from taggers.progress import Progress, no_progress

SEED_SENTENCES = 28
FINISHED_ROUNDS = 4


def build_task(job: Job, progress: Progress) -> None:
    build_demo(job.project, progress)


def build_demo(project: Project, progress: Progress = no_progress) -> None:
    """Each step is skipped if it is done already, so an interrupted build can go on."""
    sentences = list(read_file(FIXTURES / "demo" / "filipino.txt", tagged=True, format="inline"))
    _import(project, "Model-labelled seed", sentences[:SEED_SENTENCES], as_gold=True)
    _import(project, "Model-written text", sentences[SEED_SENTENCES:], as_gold=False)
    labels = {sentence.text: [word.tag for word in sentence.words] for sentence in sentences}
    for number in range(1, FINISHED_ROUNDS + 1):
        open_round(project, no_progress)
        _correct(project, number, labels)
        progress(number / (FINISHED_ROUNDS + 1))
    open_round(project, no_progress)


def _import(project: Project, name: str, sentences: Sequence[Sentence], *, as_gold: bool) -> None:
    upload = Upload(name, lambda: b"".join(write(sentences, "vertical")))
    options = Options(as_gold, "vertical")
    import_files(project, None, [upload], options, key=uuid5(NAMESPACE_OID, name))


@transaction.atomic
def _correct(project: Project, number: int, labels: dict[str, list[str | None]]) -> None:
    project.lock()
    places = Place.objects.filter(
        portion__round__in=project.rounds.filter(number=number, state=Round.State.OPEN)
    )
    texts = dict(places.values_list("sentence", "sentence__text"))
    tags = TagTree.of(project).by_code
    decisions = [
        Decision(token, tags[code or ""], How.IMPORTED, None)
        for sentence, tokens in tokens_of(texts, "id").items()
        for (token,), code in zip(tokens, labels[texts[sentence]], strict=True)
    ]
    before = latest([decision.token_id for decision in decisions], Layer.MAIN)
    annotate(project.actions.create(kind="tag"), Layer.MAIN, decisions, before)
    after_tagging(project, texts)
