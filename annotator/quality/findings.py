"""The queue of words whose gold looks wrong, and what leads decide about them."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext_noop

from annotator.corpus.visibility import visible_tokens
from annotator.jobs.models import Lane
from annotator.jobs.queue import Task
from annotator.projects.models import Member, Project
from annotator.quality.models import Finding, Verdict
from annotator.tagsets.tree import TagTree
from annotator.workflow.saving import Saved, save_write
from annotator.workflow.writes import Write

SEARCH = Task(
    "annotator.quality.searching.search_task", gettext_noop("Looking for errors"), Lane.IDLE
)
# Weeks of work. Searching again brings the next ones.
MOST_FINDINGS = 5000


def standing_verdicts() -> QuerySet[Verdict]:
    return Verdict.objects.filter(undone=False)


def open_findings(project: Project) -> QuerySet[Finding]:
    """Likeliest first."""
    visible = visible_tokens(project).filter(pk=OuterRef("token"), gold=OuterRef("tag"))
    dismissed = standing_verdicts().filter(token=OuterRef("token"), tag=OuterRef("tag"))
    findings = project.findings.filter(Exists(visible), ~Exists(dismissed))
    tree = TagTree.of(project)
    for merged in {tree.resolve(tag) for tag, node in tree.nodes.items() if node.merged_into_id}:
        same = tree.aliases(merged)
        findings = findings.exclude(tag__in=same, rival__in=same)
    return findings.order_by("pk")


@transaction.atomic
def settle(lead: Member, write: Write) -> Saved:
    """Save a write from the queue. Keeping a word's tag dismisses its finding."""
    project = lead.project
    project.lock()
    repeated = project.actions.filter(key=write.id).exists()
    saved = save_write(lead, write)
    if repeated:
        return saved
    action = project.actions.get(key=write.id)
    if action.undoes_id:
        Verdict.objects.filter(action=action.undoes_id).update(action=action, undone=~F("undone"))
    # Only the words that the page asked about come with a tag `shown`.
    asked = {edit.token for edit in write.edits if edit.tag and edit.shown}
    decided = asked - {*saved.conflicts, *saved.lost}
    verdicts = [
        Verdict(token_id=token, tag_id=gold, action=action)
        for token, gold in _found_among(project, decided)
    ]
    Verdict.objects.bulk_create(verdicts)
    return saved


def _found_among(project: Project, tokens: Collection[int]) -> list[tuple[int, int]]:
    """Each of the tokens that has a finding and no verdict on its present gold, with that gold."""
    settled = standing_verdicts().filter(token=OuterRef("token"), tag=OuterRef("token__gold"))
    found = project.findings.filter(~Exists(settled), token__in=tokens, token__gold__isnull=False)
    return list(found.values_list("token", "token__gold"))
