"""Train a tagger on tagged files, and save it for `tagloop tag`."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from annotator.commands import tagger_input, tagger_resources
from annotator.commands.progress import progress_bar
from annotator.errors import Refusal
from annotator.languages.profiles import language_for
from taggers.modelfile import save_model
from taggers.segmenter.rules import has_unspaced_script


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="tagged text to learn from")
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="MODEL", help="the file to write"
    )
    tagger_input.add_training_arguments(parser)
    tagger_resources.add_arguments(parser)
    tagger_resources.add_switches(parser)


def run(options: argparse.Namespace) -> None:
    output: Path = options.output
    if output.is_dir() or not output.parent.is_dir():
        raise Refusal(
            f"{output} cannot be written. Give -o a file's name, in a folder that exists."
        )
    inputs = filter(None, (*options.files, options.lexicon, options.open_classes, options.affixes))
    if output.exists() and any(Path(f).exists() and output.samefile(f) for f in inputs):
        raise Refusal(f"{output} is one of the files to learn from. Give -o another name.")
    tagger = tagger_resources.chosen_tagger(options)
    sentences = tagger_input.read_gold(options.files, options)
    # A mistake in these files should show before an encoder's long download.
    resources = tagger_resources.read_resources(options, sentences)
    encoder = tagger_input.chosen_encoder(options)
    if encoder:
        sentences = tagger_input.with_vectors(sentences, encoder)
    with progress_bar("Training") as progress:
        tagger.fit(sentences, resources=replace(resources, encoder=encoder), progress=progress)
    if encoder and not tagger.encoder_:
        tagger_input.tell("The encoder did not help on this gold, so the model does without it.")
    tagger.language = options.language
    segmenter = None
    forms = {form for sentence in sentences for form in sentence.forms}
    # A few quoted words of Khmer or Chinese are nothing to learn from.
    if sum(map(has_unspaced_script, forms)) > len(forms) / 10:
        from taggers.segmenter.segmenter import Segmenter

        abbreviations = language_for(options.language).abbreviations if options.language else ()
        segmenter = Segmenter(abbreviations).fit([sentence.forms for sentence in sentences])
    # An earlier model stays whole until the new one is.
    unfinished = output.with_name(f"{output.name}.{os.getpid()}.part")
    try:
        with unfinished.open("wb") as file:
            save_model(tagger, file, segmenter)
        unfinished.replace(output)
    finally:
        unfinished.unlink(missing_ok=True)
    words = sum(tag is not None for sentence in sentences for tag in sentence.tags or ())
    tagger_input.tell(
        f"Saved {output}. Words: {words:,}. Lexicon: {tagger.lexicon_size_:,}. "
        f"Tags: {len(tagger.tags_):,}."
    )
