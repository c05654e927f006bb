"""Writing a project's gold."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotator.corpus.models import PARTLY_GOLD
from annotator.corpus.reading import tokens_of
from annotator.corpus.suggestions import stored_suggestions
from annotator.corpus.visibility import visible_sentences
from annotator.database.bulk import chunks
from annotator.database.moment import one_moment
from annotator.errors import Refusal
from annotator.formats.archives import NamedFile, zipped
from annotator.formats.errors import FormatError, UnwritableWord
from annotator.formats.machine_marks import MARKING_FORMATS, marked
from annotator.formats.records import Sentence, new_word
from annotator.formats.table_writing import HEADED_EXTRA, headings_in
from annotator.formats.tables import TABLE_FORMATS
from annotator.formats.writing import WRITERS, write
from annotator.projects.models import Project
from annotator.transfer.export_codes import ExportCodes
from annotator.transfer.selection import Choices, in_scope, select
from taggers.progress import Progress, no_progress

Notify = Callable[[str], None]


def export_gold(
    project: Project,
    format: str,
    notify: Notify,
    choices: Choices = Choices(),  # noqa: B008 - a tuple
    progress: Progress = no_progress,
) -> Iterator[bytes]:
    """By default, every sentence whose words are all gold. A split comes as a zip."""
    with one_moment():
        yield from Exporter(project, format, choices, notify, progress).chunks()


class Exporter:
    """One export, to be made and read within `one_moment`.

    Its counts are complete once its files have been read to the end.
    """

    def __init__(
        self,
        project: Project,
        format: str,
        choices: Choices,
        notify: Notify,
        progress: Progress = no_progress,
    ) -> None:
        if choices.machine and format not in MARKING_FORMATS:
            raise Refusal(
                _("This format cannot mark machine-tagged words. Choose one of these: %s.")
                % ", ".join(MARKING_FORMATS)
            )
        self.project = project
        self.format = format
        self.choices = choices
        self.notify = notify
        self.progress = progress
        self.codes = ExportCodes(project, choices)
        self.parts = select(project, choices)
        self.selected = sum(map(len, self.parts.values()))
        self.sentences: Counter[str] = Counter()
        self.words: Counter[str] = Counter()
        self.words_by_document: Counter[int] = Counter()
        self.words_by_code: Counter[str | None] = Counter()
        self.machine_words = 0
        self._document = 0

    @property
    def file_name(self) -> str:
        extension = ".zip" if self.choices.split else WRITERS[self.format].extension
        return self._stem + extension

    @property
    def _stem(self) -> str:
        if self.choices.universal:
            return f"{self.project.slug}-universal"
        level = self.choices.level
        return f"{self.project.slug}-level-{level}" if level else self.project.slug

    def chunks(self) -> Iterator[bytes]:
        if self.choices.split:
            yield from zipped(self.files())
        else:
            for _name, content in self.files():
                yield from content

    def files(self) -> Iterator[NamedFile]:
        """Each must be read to its end before the next is asked for."""
        for part, ids in self.parts.items() if self.selected else ():
            name = "-".join(filter(None, [self._stem, part]))
            name += WRITERS[self.format].extension
            yield name, self._write(part, ids, f"{name}: " if part else "")
        if not self.sentences:
            if self.choices.where or self.choices.documents or self.choices.rounds:
                raise Refusal(_("The chosen documents and rounds have nothing to export yet."))
            raise Refusal(_("No sentence is wholly gold yet, so there is nothing to export."))
        for notice in filter(None, self._closing_notices()):
            self.notify(notice)

    def _write(self, part: str, ids: Sequence[int], prefix: str) -> Iterator[bytes]:
        choices = self.choices
        try:
            yield from write(
                self._sentences(part, ids),
                self.format,
                tags=self.codes.universal,
                column="upos" if choices.universal else choices.column,
                placeholder_tree=choices.placeholder_tree,
                separator=choices.separator,
                lemmas=choices.lemmas,
                open_classes=self.codes.open_classes,
                headings=self._headings(),
                notify=lambda notice: self.notify(prefix + notice),
                translate=_,
            )
        except FormatError as error:
            if isinstance(error, UnwritableWord):
                # Writers check each sentence as they take it, so it is the last one given.
                error.file = self.project.documents.get(pk=self._document).title
            raise Refusal(error.describe(_)) from error

    def _headings(self) -> list[str]:
        """Documents may have come from tables with different columns, and a table has them all."""
        if self.format not in TABLE_FORMATS:
            return []
        headed = in_scope(self.project, self.choices).filter(extra__startswith=HEADED_EXTRA)
        return headings_in(headed.order_by("extra").values_list("extra", flat=True).distinct())

    def _sentences(self, part: str, ids: Sequence[int]) -> Iterator[Sentence]:
        fields = ("id", "document", "number", "text", "label", "extra", "machine_tagged")
        for chunk in chunks(ids):
            found = visible_sentences(self.project).filter(pk__in=chunk)
            rows = {row.id: row for row in found.values_list(*fields, named=True)}
            tokens = tokens_of(rows, "form", "gold", "start", "end", "extra")
            left = [pk for pk in rows if rows[pk].machine_tagged] if self.choices.machine else []
            suggested = stored_suggestions(left)
            for row in (rows[pk] for pk in chunk):
                firsts = (
                    [w.tags[:1] for w in suggested[row.id].words] if row.id in suggested else []
                )
                if sentence := self._sentence(row, tokens[row.id], firsts):
                    self._document = row.document
                    self.sentences[part] += 1
                    self.words[part] += len(sentence.words)
                    self.words_by_document[row.document] += len(sentence.words)
                    yield sentence
            self.progress(self.sentences.total() / self.selected)

    def _sentence(
        self, row: Any, tokens: list[tuple[Any, ...]], suggested: list[Sequence[int]]
    ) -> Sentence | None:
        codes = self.codes
        words = [
            new_word((form, codes[gold], start, end, extra, 0))
            for form, gold, start, end, extra in tokens
        ]
        by_machine = []
        for index, first in enumerate(suggested):
            if first and not words[index].tag:
                words[index] = words[index]._replace(tag=codes[first[0]])
                by_machine.append(index)
        tags = [word.tag for word in words]
        # A word that was cut a moment ago has no machine's tag yet.
        if self.choices.sentences == "gold" and None in tags:
            return None
        self.words_by_code.update(tags)
        self.machine_words += len(by_machine)
        sentence = Sentence(
            row.text, words, row.label or f"{self.project.slug}-{row.number}", row.extra
        )
        return marked(sentence, by_machine, self.format) if self.choices.machine else sentence

    def _closing_notices(self) -> Iterator[str]:
        yield left_out(self.project, self.choices)
        if lost := self.selected - self.sentences.total():
            yield _("Sentences left out because a word has no tag just now: %s.") % intcomma(lost)
        if untagged := self.words_by_code[None]:
            yield _("Words written without a tag: %s.") % intcomma(untagged)
        if coarse := sum(self.words_by_code[code] for code in self.codes.coarse):
            yield about_coarse(self.choices.level or 0, coarse)
        if self.machine_words:
            message = _("Words marked as machine-tagged, which nobody has checked: %s.")
            yield message % intcomma(self.machine_words)
        for part in self.parts:
            if not self.sentences[part]:
                yield _("The part “%s” is empty, as there are too few sentences.") % part


def about_coarse(level: int, count: int) -> str:
    return ngettext(
        "At level %(level)d, %(count)s word still waits for a finer tag, so levels are mixed.",
        "At level %(level)d, %(count)s words still wait for a finer tag, so levels are mixed.",
        count,
    ) % {"level": level, "count": intcomma(count)}


def left_out(project: Project, choices: Choices) -> str:
    if choices.sentences != "gold":
        return ""
    partly = in_scope(project, choices).filter(PARTLY_GOLD)
    count = (partly.filter(machine_tagged=False) if choices.machine else partly).count()
    message = ngettext(
        "%s sentence is only partly gold, and is left out.",
        "%s sentences are only partly gold, and are left out.",
        count,
    )
    return message % intcomma(count) if count else ""
