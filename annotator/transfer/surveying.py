"""Reading files once without writing anything, so that a fault in any of them costs nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator.formats.archives import Member
from annotator.formats.content import size_of
from annotator.formats.errors import FormatError
from annotator.formats.extras import upos_of
from annotator.formats.reading import first_rows
from annotator.formats.records import UNIVERSAL_TAGS, Sentence, Word
from annotator.formats.tables import TABLE_FORMATS
from annotator.languages.profiles import script_of
from annotator.tagsets.models import MAX_TAGS
from annotator.transfer.reading import Reader
from annotator.transfer.spool import keep
from annotator.transfer.survey import File, Survey, TagUse
from taggers.progress import Progress, no_progress, part_of

SENTENCES_SHOWN = 6
WORDS_SHOWN = 60
ROWS_SHOWN = 8
COLUMNS_SHOWN = 30
_SAMPLE_CHARACTERS = 2000


def survey(
    reader: Reader, progress: Progress = no_progress, spool: IO[bytes] | None = None
) -> Survey:
    """The documents' sentences are kept in the spool, so that nothing is parsed twice."""
    found = Survey()
    counts: Counter[str | None] = Counter()
    universal: Counter[tuple[str, str]] = Counter()
    uploads = len(reader.uploads)
    try:
        for index, member in reader.files():
            file = File(member.name)
            found.files.append(file)
            file.format = reader.format_of(member)
            if file.format in TABLE_FORMATS and not found.rows:
                _keep_rows(found, reader, member)
            start, end = ((index + share) / uploads for share in (member.start, member.end))
            step, size = part_of(progress, start, end), size_of(member.data)
            for sentence in _counted(found, counts, _sentences(found, reader, member)):
                if spool and file.is_document:
                    keep(spool, sentence)
                universal.update([(w.tag, upos_of(w)) for w in sentence.words if w.extra and w.tag])
                step(member.data.tell() / size)
    except FormatError as error:
        found.fault = error.describe(_)
    for code, use in found.tags.items():
        use.count = counts[code]
    for (code, upos), _count in reversed(universal.most_common()):
        if upos in UNIVERSAL_TAGS:
            found.tags[code].upos = upos
    if reader.options.as_pretags and not (found.tags or found.fault):
        found.fault = _("There are no tags to correct. Import it as text, or name its format.")
    return found


def _keep_rows(found: Survey, reader: Reader, member: Member) -> None:
    # Reading the table will meet the same fault, and report it.
    with suppress(FormatError):
        rows = first_rows(member.data, member.name, ROWS_SHOWN, **reader.settings)
        width = min(COLUMNS_SHOWN, max((len(cells) for _n, cells in rows), default=0))
        found.rows = [(n, [c[:80] for c in (cells + [""] * width)[:width]]) for n, cells in rows]


def _counted(
    found: Survey, counts: Counter[str | None], sentences: Iterator[Sentence]
) -> Iterator[Sentence]:
    file = found.files[-1]
    digest, is_document = hashlib.sha256(), file.is_document
    sample = ""
    for sentence in sentences:
        words = sentence.words
        file.sentences += is_document
        file.words += len(words) if is_document else bool(sentence.text)
        spelt = [word.form if is_document else f"{word.form}\t{word.tag}" for word in words]
        digest.update(("\n".join(spelt) + "\n").encode())
        seen = len(counts)
        counts.update([word.tag for word in words])
        if len(counts) > seen:
            _note_new_tags(found, words)
        if len(found.first) < SENTENCES_SHOWN:
            found.first.append([(word.form, word.tag) for word in words[:WORDS_SHOWN]])
        if len(sample) < _SAMPLE_CHARACTERS:
            sample += sentence.text[:_SAMPLE_CHARACTERS]
        yield sentence
    file.digest = digest.hexdigest()
    file.script = script_of(sample) if any(map(str.isalpha, sample)) else ""
    if len(found.sample) < _SAMPLE_CHARACTERS:
        found.sample += sample


def _sentences(found: Survey, reader: Reader, member: Member) -> Iterator[Sentence]:
    """An entry of a lexicon is counted and shown as its form once with each of its tags."""
    file = found.files[-1]
    if file.is_document:
        return reader.sentences(member, file.format, found.notices.append)
    return (
        Sentence(form, [Word(form, tag) for tag in tags] or [Word(form)])
        for form, tags in reader.entries(member, file.format)
    )


def _note_new_tags(found: Survey, words: list[Word]) -> None:
    name = found.files[-1].name
    for word in words:
        if word.tag and word.tag not in found.tags:
            found.tags[word.tag] = TagUse(name, word.line, word.form)
    if len(found.tags) > MAX_TAGS:
        raise FormatError(
            gettext_noop("There are more than %(limit)s different tags."),
            gettext_noop("Check that the words and tags are not swapped."),
            name,
            words[0].line,
            limit=f"{MAX_TAGS:,}",
        )
