"""Tag a file of one word a line, or running text, and write word TAB tag to standard output."""

import argparse
import sys
from pathlib import Path

from annotator.commands import tagger_input
from annotator.commands.progress import counted, progress_bar
from annotator.errors import Refusal
from annotator.formats.reading import read_file
from annotator.formats.segmenting import forms_of
from annotator.languages.profiles import language_for
from taggers.base import Tagger, in_groups
from taggers.errors import TaggerError
from taggers.modelfile import load_model, load_segmenter
from taggers.records import Sentence

_WORDS_AT_ONCE = 100_000
_STRUCTURED = (".conllu", ".csv", ".docx", ".jsonl", ".xlsx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a file from tagloop train")
    add("file", metavar="FILE", help="the words to tag, or - for standard input")
    add("--raw", action="store_true", help="the file is running text, not one word a line")
    add("--probabilities", action="store_true", help="add the tag's probability as a third column")
    tagger_input.add_reading_arguments(parser)


def run(options: argparse.Namespace) -> None:
    try:
        with options.model.open("rb") as file:
            tagger = load_model(file)
            segmenter = load_segmenter(file) if options.raw else None
    except TaggerError as error:
        raise Refusal(f"{options.model}: {error}") from error
    code = options.language or tagger.language
    # The whole file is read first, so a bad line never leaves half an output.
    read = read_file(
        options.file,
        tagged=False,
        format=options.format or _format(options),
        language=language_for(code) if code else None,
        notify=tagger_input.tell,
    )
    sentences = [Sentence(forms) for forms in counted(forms_of(read, segmenter), "Reading")]
    encoder = tagger.encoder_ and tagger_input.ready_encoder(tagger.encoder_)
    groups, lines = list(in_groups(sentences, _WORDS_AT_ONCE)), []
    with progress_bar("Tagging") as progress:
        for done, group in enumerate(groups, 1):
            encoded = tagger_input.with_vectors(group, encoder) if encoder else list(group)
            columns = _columns(tagger, encoded, probabilities=options.probabilities)
            lines += [
                "\n".join(map("\t".join, zip(sentence.forms, cells, strict=True))) + "\n\n"
                for sentence, cells in zip(group, columns, strict=True)
            ]
            progress(done / len(groups))
    sys.stdout.writelines(lines)
    sys.stdout.flush()


def _format(options: argparse.Namespace) -> str | None:
    """Only a name such as x.conllu is left to recognition, which might cut a list's words again."""
    if Path(options.file).suffix.lower() in _STRUCTURED:
        return None
    return "text" if options.raw else "vertical"


def _columns(tagger: Tagger, sentences: list[Sentence], *, probabilities: bool) -> list[list[str]]:
    if not probabilities:
        return tagger.predict(sentences)
    return [
        [f"{tags[0]}\t{shares[0]:.4f}" for tags, shares in ranked]
        for ranked in tagger.suggest(sentences, top=1)
    ]
