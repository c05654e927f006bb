"""Writes a word a row, as CSV, TSV or .xlsx."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from annotator.formats import extras, sheets
from annotator.formats.errors import FormatError, gettext_noop
from annotator.formats.output import BAD_FORM, Output
from annotator.formats.records import Sentence

OWN_HEADINGS = ("sentence", "word", "tag", "lemma")
# How the extra of a sentence from a table with other columns begins.
HEADED_EXTRA = f'{{"{extras.HEADINGS}":'
_NOT_IN_A_CELL = re.compile("\n|" + sheets.NOT_IN_XLSX.pattern)


def headings_in(sentence_extras: Iterable[str]) -> list[str]:
    """Those of the other columns of the tables from which these sentences came."""
    lists = (extras.unpack(extra).get(extras.HEADINGS, []) for extra in sentence_extras)
    return list(dict.fromkeys(chain.from_iterable(lists)))


def write_csv(sentences: Iterable[Sentence], output: Output) -> Iterator[str]:
    return sheets.write_text(_rows(sentences, output, re.compile("[\n\r]")), ",")


def write_tsv(sentences: Iterable[Sentence], output: Output) -> Iterator[str]:
    return sheets.write_text(_rows(sentences, output, re.compile("[\t\n\r]")), "\t")


def write_xlsx(sentences: Iterable[Sentence], output: Output) -> Iterator[bytes]:
    def rows() -> Iterator[list[str]]:
        for number, row in enumerate(_rows(sentences, output, _NOT_IN_A_CELL), 1):
            if number > sheets.XLSX_ROWS:
                raise FormatError(
                    gettext_noop("A sheet holds no more than %(limit)s rows."),
                    gettext_noop("Choose CSV, or export fewer documents."),
                    limit=f"{sheets.XLSX_ROWS:,}",
                )
            yield row

    return sheets.write_workbook(rows(), "Corpus")


def _rows(
    sentences: Iterable[Sentence], output: Output, unfit: re.Pattern[str]
) -> Iterator[list[str]]:
    sentences = iter(sentences)
    first = list(islice(sentences, 1))
    others = [*dict.fromkeys([*headings_in(one.extra for one in first), *output.headings])]
    yield [*OWN_HEADINGS, *(unfit.sub(" ", heading) for heading in others)]
    previous = ""
    for number, sentence in enumerate(chain(first, sentences), 1):
        label = sentence.label or str(number)
        # Two sentences with one label would be read as one.
        label = previous = f"{label}-{number}" if label == previous else label
        for word in sentence.words:
            extra = extras.unpack(word.extra)
            row = [label, word.form, word.tag or "", extras.lemma_in(extra)]
            if others:
                row += [extra.get(extras.NAMED, {}).get(heading, "") for heading in others]
            if unfit.search(" ".join(row)) or word.form != word.form.strip(" \t\n"):
                raise output.unwritable(sentence, number, word, BAD_FORM)
            yield row
