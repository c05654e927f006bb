"""Describing, ordering, excluding and withdrawing documents. Each change can be undone."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Min, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from annotator.accounts.models import User
from annotator.corpus.document_filter import DESCRIPTIONS, valid_date
from annotator.corpus.models import SPACING, Action, Document
from annotator.corpus.visibility import visible_documents
from annotator.database.bulk import chunks
from annotator.errors import Refusal
from annotator.jobs.models import Job
from annotator.jobs.queue import Task
from annotator.projects.models import Project
from annotator.transfer.models import DocumentChange
from annotator.transfer.withdrawing import follow_visibility
from annotator.workflow.consequences import after_other_change
from taggers.progress import Progress

Values = Mapping[str, Any]

USUAL_FIELDS = {"title": gettext_lazy("Title"), **DESCRIPTIONS, "date": gettext_lazy("Date")}
# What each switch sets, and its sentence for the log.
SWITCHES: Mapping[str, tuple[Values, str]] = {
    "exclude": ({"excluded": True}, "Excluded {} from batches."),
    "include": ({"excluded": False}, "Let batches take from {} again."),
    "choose": ({"chosen": True}, "Chose {} for the next batches."),
    "unchoose": ({"chosen": False}, "Took {} off the chosen documents."),
    "withdraw": ({"visible": False}, "Withdrew {}."),
    "restore": ({"visible": True}, "Restored {}."),
}
SWITCH = Task("annotator.transfer.documents.switch_task", gettext_noop("Changing documents"))


def withdrawn_documents(project: Project) -> QuerySet[Document]:
    """Not those of an import that is staged or undone."""
    hidden = project.documents.filter(visible=False, imported_by__staged=False)
    return hidden.filter(imported_by__undone_by=None).order_by("position", "pk")


def details_of(document: Document) -> dict[str, str]:
    """Its values by name, in the order in which they are shown."""
    own = {name: document.fields.get(name, "") for name in document.project.document_fields}
    return {name: getattr(document, name) for name in USUAL_FIELDS} | own


def described(project: Project, details: Mapping[str, str]) -> dict[str, Any]:
    """A document's columns, from values by name."""
    usual = USUAL_FIELDS
    if unknown := details.keys() - {*usual, *project.document_fields}:
        raise Refusal(
            _("Documents have no field “%(name)s”. Choose from %(names)s.")
            % {"name": min(unknown), "names": ", ".join([*usual, *project.document_fields])}
        )
    if details.get("date"):
        try:
            valid_date(details["date"])
        except ValidationError as error:
            raise Refusal(error.messages[0]) from error
    own = {name: value for name, value in details.items() if name not in usual}
    return {name: details[name] for name in usual if name in details} | {"fields": own}


def describe(
    project: Project, user: User | None, ids: Iterable[int], details: Mapping[str, str]
) -> str:
    """Sets the fields that are named, and leaves the others."""
    values = described(project, details)

    def new_values(documents: list[Document]) -> list[Values]:
        return [values | {"fields": each.fields | values["fields"]} for each in documents]

    return _change(project, user, ids, new_values, "Described {}.")


def switch(project: Project, user: User | None, ids: Iterable[int], name: str) -> str:
    values, summary = SWITCHES[name]
    return _change(project, user, ids, lambda documents: [values] * len(documents), summary)


def switch_task(job: Job, progress: Progress) -> str:
    return switch(job.project, job.user, job.arguments["ids"], job.arguments["name"])


def move_to_end(project: Project, user: User | None, ids: Iterable[int], *, top: bool) -> str:
    """They keep their order among themselves."""

    def new_values(documents: list[Document]) -> list[Values]:
        ends = project.documents.aggregate(first=Min("position"), last=Max("position"))
        before = ends["first"] - (len(documents) + 1) * SPACING if top else ends["last"]
        return [{"position": before + n * SPACING} for n in range(1, len(documents) + 1)]

    summary = "Moved {} to the top." if top else "Moved {} to the bottom."
    return _change(project, user, ids, new_values, summary)


def move_one_place(document: Document, user: User | None, *, up: bool) -> None:
    documents = visible_documents(document.project)
    if up:
        other = documents.filter(position__lt=document.position).last()
    else:
        other = documents.filter(position__gt=document.position).first()

    def swapped(pair: list[Document]) -> list[Values]:
        return [{"position": each.position} for each in reversed(pair)]

    if other:
        _change(document.project, user, [document.pk, other.pk], swapped, "Swapped {}.")


@transaction.atomic
def _change(
    project: Project,
    user: User | None,
    ids: Iterable[int],
    new_values: Callable[[list[Document]], list[Values]],
    summary: str,
) -> str:
    project.lock()
    present = project.documents.filter(imported_by__staged=False, imported_by__undone_by=None)
    documents = [document for chunk in chunks(ids) for document in present.filter(pk__in=chunk)]
    documents.sort(key=lambda document: document.position)
    changes = {
        document: differing
        for document, values in zip(
            documents, new_values(documents) if documents else [], strict=True
        )
        if (differing := {k: v for k, v in values.items() if getattr(document, k) != v})
    }
    if not changes:
        return _("Nothing needed changing.")
    named = f"“{next(iter(changes)).title}”" if len(changes) == 1 else f"{len(changes)} documents"
    summary = summary.format(named)
    action = project.actions.create(user=user, kind="documents", details={"summary": summary})
    apply_changes(action, changes)
    after_other_change(project)
    return summary


def apply_changes(action: Action, changes: Mapping[Document, Values]) -> None:
    """Log and store new values, each of which differs from the old. The caller holds the lock."""
    log = []
    for document, after in changes.items():
        before = {name: getattr(document, name) for name in after}
        log.append(DocumentChange(action=action, document=document, before=before, after=after))
        vars(document).update(after)
    DocumentChange.objects.bulk_create(log, batch_size=500)
    if names := {name for values in changes.values() for name in values}:
        Document.objects.bulk_update(changes, sorted(names), batch_size=200)
    for visible in (True, False):
        ids = [d.pk for d, values in changes.items() if values.get("visible") is visible]
        follow_visibility(action.project, ids, visible=visible)


def reversed_changes(target: Action) -> dict[Document, Values]:
    """What would bring back the values from before the action, where they still stand."""
    changes: dict[Document, Values] = {}
    for change in target.document_changes.select_related("document"):
        document = change.document
        standing = [
            name for name, value in change.after.items() if getattr(document, name) == value
        ]
        if standing:
            changes[document] = {name: change.before[name] for name in standing}
    return changes


def reverse(target: Action, inverse: Action) -> None:
    gone = target.document_changes.exclude(document__imported_by__undone_by=None)
    if gone.exists():
        raise Refusal(_("The import of these documents has been undone since. Redo that first."))
    if not (changes := reversed_changes(target)):
        raise Refusal(_("These documents have been changed again since, so nothing was undone."))
    apply_changes(inverse, changes)
    summarise_reversal(target, inverse)
    after_other_change(inverse.project)


def first_of_chain(action: Action) -> tuple[Action, bool]:
    """The action that began a chain of undoing and redoing, and whether this one leaves it done."""
    done = True
    while action.undoes:
        action, done = action.undoes, not done
    return action, done


def summarise_reversal(target: Action, inverse: Action) -> None:
    first, done = first_of_chain(target)
    state = "No longer in force" if done else "In force again"
    inverse.details["summary"] = f"{state}: {first.details['summary']}"
