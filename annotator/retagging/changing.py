"""A change to the tag set, as one action. It moves pointers, and no annotations."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import F, OuterRef, Subquery
from django.utils.translation import gettext as _

from annotator.corpus.models import Action, Annotation, Layer
from annotator.corpus.visibility import visible_sentences
from annotator.errors import Refusal
from annotator.projects.models import Member, Project
from annotator.retagging.preview import Preview, preview_of
from annotator.tagsets.draft import Draft
from annotator.tagsets.tree import TagTree
from annotator.workflow.consequences import after_other_change, after_tagging

KIND = "tag set"

# Changes the draft, and says what it did in a sentence for the History page.
Change = Callable[[Draft], str]


def preview_change(project: Project, change: Change) -> Preview:
    draft = Draft(project)
    change(draft)
    draft.finish()
    return preview_of(draft)


@transaction.atomic
def change_tagset(member: Member, change: Change, *, seen: str | None = None) -> Action:
    """`seen` is the mark of the preview that the lead agreed to."""
    project = member.project
    if not member.is_lead:
        raise Refusal(_("Only a lead can change the tag set."))
    project.lock()
    draft = Draft(project)
    summary = change(draft)
    draft.finish()
    preview = preview_of(draft)
    if seen not in (None, preview.mark):
        raise Refusal(_("The tag set has changed since the preview. Look at it again."))
    if not preview.effects:
        raise Refusal(_("That would change nothing."))
    action = Action.objects.create(project=project, user=member.user, kind=KIND)
    carry_out(draft, action, summary)
    action.save(update_fields=["details"])
    return action


def carry_out(draft: Draft, action: Action, summary: str) -> None:
    """Store a finished draft, and note in the action's details what it takes to reverse it."""
    difference = draft.store()
    action.details = {"summary": summary, **difference._asdict()}
    project = draft.project
    after_tagging(project, _agreement_changed(project, draft.tree_before, draft.tree()))
    after_other_change(project)


def _agreement_changed(project: Project, before: TagTree, after: TagTree) -> set[int]:
    """The doubly tagged sentences where two tags have come to agree, or ceased to."""
    moved = [tag for tag in before.nodes if [*before.lineage(tag)] != [*after.lineage(tag)]]
    if not moved:
        return set()
    doubles = visible_sentences(project, sealed_too=True).filter(double=True)
    current = Annotation.objects.filter(current=True)
    main = current.filter(token=OuterRef("token"), layer=Layer.MAIN).values("tag")
    differing = (
        current.filter(token__sentence__in=doubles, layer=Layer.SECOND, tag__isnull=False)
        .annotate(main=Subquery(main))
        .exclude(main=F("tag"))
        .values_list("token__sentence", "main", "tag")
    )
    return {
        sentence
        for sentence, one, other in differing
        if one and before.agreed(one, other) != after.agreed(one, other)
    }
