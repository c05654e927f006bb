"""Turning the files of an import into sentences or lexicon entries."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from annotator.formats import archives, reading, treetagger
from annotator.formats.content import as_file
from annotator.formats.machine_marks import unmarked
from annotator.formats.records import Sentence
from annotator.projects.models import Project
from annotator.tagsets.tree import TagTree
from annotator.transfer.survey import LEXICON, OPEN_CLASSES, Options, Upload


class Reader:
    """Reads the files of one import, in the same way each time."""

    def __init__(
        self, project: Project, tree: TagTree, uploads: Sequence[Upload], options: Options
    ) -> None:
        self.uploads = uploads
        self.options = options
        self.tagged = {"gold": True, "text": False}.get(options.kind)
        self.settings = reading.Options(
            language=project.language,
            known_tags=tree.by_code,
            column=options.column,
            columns=options.columns,
            cut=options.cut,
            font=options.font,
            translate=_,
        )

    def files(self) -> Iterator[tuple[int, archives.Member]]:
        """Those in a zip too, each after the index of its upload."""
        for index, upload in enumerate(self.uploads):
            with as_file(upload.open()) as file:
                for member in archives.members(file, upload.name):
                    yield index, member

    def format_of(self, file: archives.Member) -> str:
        name = base_name(file.name).casefold()
        if self.options.kind != "text" and re.fullmatch(r"open[-_ ]?class(es)?(\.txt)?", name):
            return OPEN_CLASSES
        alone = len(self.uploads) == 1 and file.name == self.uploads[0].name
        if self.options.as_lexicon or (self.tagged and not alone and name == treetagger.LEXICON):
            return LEXICON
        return self.options.format or reading.recognise(
            file.data, file.name, tagged=self.tagged, **self.settings
        )

    def sentences(
        self, file: archives.Member, format: str, notify: Callable[[str], None]
    ) -> Iterator[Sentence]:
        settings: reading.Options = {**self.settings, "notify": notify}
        unchecked = 0
        for read in reading.read_bytes(
            file.data, file.name, tagged=self.tagged, format=format, **settings
        ):
            sentence, by_machine = unmarked(read)
            for index in by_machine if self.options.as_gold else ():
                sentence.words[index] = sentence.words[index]._replace(tag=None)
                unchecked += 1
            yield sentence
        if unchecked:
            message = _(
                "%(file)s: words marked as machine-tagged are not gold, so have no tag: %(count)s."
            )
            notify(message % {"file": file.name, "count": intcomma(unchecked)})

    def entries(self, file: archives.Member, format: str) -> list[treetagger.LexiconEntry]:
        """The open classes come as the tags of one entry, with no form."""
        if format == OPEN_CLASSES:
            codes = treetagger.read_open_classes(file.data, file.name)
            return [treetagger.LexiconEntry("", dict.fromkeys(codes, ""))]
        language, codes_ = self.settings["language"], self.settings["known_tags"]
        return treetagger.read_lexicon(file.data, file.name, language=language, known_tags=codes_)


def base_name(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name
