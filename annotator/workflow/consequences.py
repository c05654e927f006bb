"""What follows any change, in the transaction that makes it."""

from collections.abc import Collection

from annotator.corpus.gold import store_gold
from annotator.projects.models import Project
from annotator.rounds.learning import request_encoding, request_learning
from annotator.rounds.loop import advance
from annotator.rounds.progress import record_progress
from annotator.tagsets.tree import TagTree


def after_tagging(
    project: Project, sentences: Collection[int], tree: TagTree | None = None
) -> None:
    """Gold, progress and the loop follow the annotations of these sentences."""
    if not sentences:
        return
    finished = store_gold(project, tree or TagTree.of(project), sentences)
    may_complete = record_progress(project, finished)
    # Not in mid-sentence, so that the seed does not end under someone's fingers.
    if may_complete and any(finished.values()):
        advance(project)
    request_learning(project)


def after_other_change(project: Project) -> None:
    """New text, new gold or new settings may end the seed or start a round."""
    advance(project)
    request_learning(project)
    request_encoding(project)
