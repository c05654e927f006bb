"""Undo: a new action that reverses an earlier one. Redo is the undoing of an undo."""

from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Sum
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator.corpus.annotating import revert
from annotator.corpus.models import Action
from annotator.errors import Refusal
from annotator.jobs.models import Job
from annotator.jobs.queue import Task
from annotator.projects.models import Member
from annotator.workflow.consequences import after_tagging
from taggers.progress import Progress

# For each kind of action, a function of `(target, inverse)` that reverses it or raises a Refusal.
# The inverse has the target's kind, so the same function redoes. They are named by string because
# most live in packages that import this one.
REVERSERS = {
    "tag": "annotator.workflow.undo.reverse_tagging",
    "recut": "annotator.workflow.recutting.reverse",
    "tag set": "annotator.retagging.undoing.reverse",
    "documents": "annotator.transfer.documents.reverse",
    "import": "annotator.transfer.undoing.reverse",
}
UNDO = Task("annotator.workflow.undo.undo_task", gettext_noop("Undoing"))
# Recounting more words, as documents leave the corpus or return, would keep a page waiting.
RECOUNTED_AT_ONCE = 20_000


def may_undo(member: Member, action: Action) -> bool:
    own = member.may_tag and action.user_id == member.user_id and action.kind in ("tag", "recut")
    return action.kind in REVERSERS and (own or member.is_lead)


@transaction.atomic
def undo(member: Member, target: Action, *, key: UUID | None = None) -> Action:
    """The new action's `conflicts` are the tokens that have changed since, and so were kept."""
    project = member.project
    project.lock()
    if target.kind not in REVERSERS or target.staged:
        raise Refusal(_("This kind of change cannot be undone."))
    if not may_undo(member, target):
        raise Refusal(_("Only a lead can undo that."))
    if target.undone_by.exists():
        raise Refusal(_("That change has been undone already."))
    inverse = Action.objects.create(
        project=project, user=member.user, kind=target.kind, undoes=target, key=key or uuid4()
    )
    import_string(REVERSERS[target.kind])(target, inverse)
    inverse.save(update_fields=["details"])
    return inverse


def takes_long(target: Action) -> bool:
    if target.kind not in ("import", "documents"):
        return False
    words = target.project.documents.aggregate(words=Sum("words", default=0))["words"]
    return bool(words > RECOUNTED_AT_ONCE)


def undo_task(job: Job, progress: Progress) -> str:
    project, key = job.project, job.arguments["key"]
    lead = project.members.filter(user=job.user).first()
    if not lead:
        raise Refusal(_("Only a lead can undo that."))
    if not project.actions.filter(key=key).exists():
        undo(lead, project.actions.get(pk=job.arguments["target"]), key=key)
    return _("The change is undone.")


def reverse_tagging(target: Action, inverse: Action) -> None:
    if kept := revert(target, inverse):
        inverse.details["conflicts"] = kept
    sentences = set(inverse.annotations.values_list("token__sentence", flat=True))
    after_tagging(inverse.project, sentences)
