"""Importing files into a project: all of them, or none."""

import gc
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import IO
from uuid import UUID, uuid4

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.files import File as StoredFile
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.accounts.models import User
from annotator.corpus.models import SPACING, Action, Document
from annotator.corpus.staging import WORDS_AT_ONCE, Placed, Staging, discard
from annotator.database.statistics import measure_after_loading
from annotator.errors import Refusal
from annotator.formats.errors import FormatError
from annotator.languages.profiles import script_of
from annotator.projects.models import Project
from annotator.tagsets.adding import add_tag
from annotator.tagsets.tree import TagTree
from annotator.transfer.admission import awaits_script, chosen_codes, files_to_skip, notices_for
from annotator.transfer.documents import described
from annotator.transfer.reading import Reader, base_name
from annotator.transfer.spool import take
from annotator.transfer.survey import LEXICON, OPEN_CLASSES, File, Options, Survey, Upload
from annotator.transfer.surveying import survey
from annotator.workflow.consequences import after_other_change
from taggers.progress import Progress, no_progress, part_of

# An import that has been staged for this long was killed.
ABANDONED_AFTER = timedelta(hours=12)
NOTICES_KEPT = 10


def import_files(
    project: Project,
    user: User | None,
    uploads: Sequence[Upload],
    options: Options,
    progress: Progress = no_progress,
    key: UUID | None = None,
) -> str:
    """Returns what to tell the person. Of several runs with one key, only one is published."""
    key = key or uuid4()
    action = project.actions.filter(key=key).first()
    try:
        with tempfile.TemporaryFile() as spool:
            action = action or _import(project, user, uploads, options, progress, key, spool)
    except Refusal as error:
        cause = error.describe(_) if isinstance(error, FormatError) else str(error)
        raise Refusal(f"{cause} {_('Nothing was imported.')}") from error
    return "\n".join([action.details["summary"], *action.details["notices"]])


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """An import makes millions of tuples and no cycles. Looking for some is a fifth of its work."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def _import(
    project: Project,
    user: User | None,
    uploads: Sequence[Upload],
    options: Options,
    progress: Progress,
    key: UUID,
    spool: IO[bytes],
) -> Action:
    abandoned = Q(details__run_of=str(key)) | Q(at__lt=timezone.now() - ABANDONED_AFTER)
    for earlier in project.actions.filter(abandoned, kind="import", staged=True):
        discard(earlier)
    tree = TagTree.of(project)
    reader = Reader(project, tree, uploads, options)
    found = survey(reader, part_of(progress, 0, 0.2), spool)
    if found.fault:
        raise Refusal(found.fault)
    skipped = files_to_skip(project, found, options)
    files = {index: file for index, file in enumerate(found.files) if index not in skipped}
    codes = chosen_codes(tree, found, options)
    with transaction.atomic():
        project.lock()
        new = sorted({code for code in codes.values() if code} - tree.by_code.keys())
        added = {code: add_tag(project, tree, code, staged=True) for code in new}
        for code in added.keys() & found.tags.keys():
            project.tags.filter(pk=added[code]).update(upos=found.tags[code].upos)
        details = _details(project, found, files.values(), options, added) | {"run_of": str(key)}
        action = project.actions.create(user=user, kind="import", staged=True, details=details)
        documents = _add_documents(action, files, options)
    ids = tree.by_code | added
    tags = {code: ids[target] if target else None for code, target in codes.items()}
    staging = Staging(action, tree, tags, as_pretags=options.as_pretags)
    try:
        if options.font or len(documents) < len(files):
            _add_lists_and_originals(staging, reader, files, documents)
        sentences = _sentences(spool, found, documents)
        staging.add_sentences(sentences, lambda n: progress(0.2 + 0.8 * n / found.words))
        if staging.words >= WORDS_AT_ONCE:
            measure_after_loading()
        _publish(staging, key, found.sample, new)
    except BaseException:
        # Asked of the database, since the failure may have come after the commit.
        if project.actions.filter(pk=action.pk, staged=True).exists():
            discard(action)
        raise
    return action


def _details(
    project: Project,
    found: Survey,
    files: Collection[File],
    options: Options,
    added: Mapping[str, int],
) -> dict[str, object]:
    documents = [file for file in files if file.is_document]
    lexicons = [file for file in files if file.format == LEXICON]
    about_documents = {
        "gold": _("Imported %(words)s words of gold from %(files)s."),
        "pretags": _("Imported %(words)s pre-tagged words from %(files)s."),
    }.get(options.kind, _("Imported %(words)s words of text from %(files)s."))
    summary = [
        template
        % {
            "words": intcomma(sum(file.words for file in some)),
            "files": some[0].name if len(some) == 1 else _("%d files") % len(some),
        }
        for template, some in (
            (about_documents, documents),
            (_("Imported a lexicon of %(words)s words from %(files)s."), lexicons),
            (
                _("Took the open classes from %(files)s."),
                [f for f in files if f.format == OPEN_CLASSES],
            ),
        )
        if some
    ]
    if added:
        summary.append(_("New tags: %s.") % ", ".join(added))
    if skipped := len(found.files) - len(files):
        summary.append(_("Files left out as repeats: %d.") % skipped)
    notices = notices_for(project, found, options)
    if (more := len(notices) - NOTICES_KEPT) > 0:
        notices[NOTICES_KEPT:] = [_("Further notices: %d.") % more]
    details = {"summary": " ".join(summary), "notices": notices, "tags": list(added.values())}
    return {**details, **({"lexicons": {f.digest: f.name for f in lexicons}} if lexicons else {})}


def _add_documents(
    action: Action, files: Mapping[int, File], options: Options
) -> dict[int, Document]:
    project = action.project
    last = project.documents.aggregate(last=Max("position", default=0))["last"]
    values = described(project, options.details)
    title = values.pop("title", "")
    files = {index: file for index, file in files.items() if file.is_document}
    documents = {
        index: Document(
            project=project,
            imported_by=action,
            title=title if title and len(files) == 1 else f"{title} {base_name(file.name)}".strip(),
            position=last + (index + 1) * SPACING,
            came_as_gold=options.as_gold,
            sha256=file.digest,
            words=file.words,
            **values,
        )
        for index, file in files.items()
    }
    Document.objects.bulk_create(documents.values(), batch_size=500)
    return documents


def _sentences(
    spool: IO[bytes], found: Survey, documents: Mapping[int, Document]
) -> Iterator[Placed]:
    spool.seek(0)
    for index, file in enumerate(found.files):
        for sentence in take(spool, file.sentences):
            if index in documents:
                yield documents[index].pk, sentence


def _add_lists_and_originals(
    staging: Staging, reader: Reader, files: Mapping[int, File], documents: Mapping[int, Document]
) -> None:
    for index, (_upload, member) in enumerate(reader.files()):
        if document := documents.get(index):
            if reader.options.font:
                name = f"projects/{document.project_id}/originals/{uuid4().hex}/"
                original = StoredFile(member.data)
                document.original.save(name + _plain(member.name), original)
        elif index in files:
            entries = reader.entries(member, files[index].format)
            if files[index].format == OPEN_CLASSES:
                staging.open_classes.update(entries[0].tags)
            else:
                staging.add_lexicon(entries)


def _plain(name: str) -> str:
    """Of the name that a file came with, only a harmless extension reaches the disk."""
    extension = name.rpartition(".")[2]
    fits = extension.isascii() and extension.isalnum() and len(extension) <= 8 and "." in name
    return f"original.{extension}" if fits else "original"


@transaction.atomic
def _publish(staging: Staging, key: UUID, sample: str, new_codes: Collection[str]) -> None:
    project = staging.project
    project.lock()
    if taken := sorted(TagTree.of(project).by_code.keys() & new_codes):
        raise Refusal(_("Someone added the tag “%s” meanwhile. Import the files again.") % taken[0])
    staging.publish()
    project.actions.filter(pk=staging.action.pk).update(
        key=key, staged=False, at=timezone.now(), details=staging.action.details
    )
    if awaits_script(project):
        project.script = script_of(sample)
        project.save(update_fields=["script"])
    after_other_change(project)
