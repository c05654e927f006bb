"""What `train`, `tag` and `simulate` share: their options, their files and the encoder."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from annotator.commands.progress import counted, progress_bar
from annotator.errors import Refusal
from annotator.formats.reading import READERS, read_file
from annotator.languages.profiles import language_for
from annotator.paths import encoders
from taggers import catalog
from taggers.encoder import DEFAULT_ENCODER
from taggers.records import Sentence


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", metavar="CODE", help="the text's language, such as km")
    parser.add_argument("--format", choices=READERS, help="the format, if it is not recognised")


def add_training_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--tagger", choices=catalog.NAMES, default=catalog.DEFAULT, help="the method to use")
    add(
        "--encoder",
        metavar="NAME",
        help=f"a Hugging Face name such as {DEFAULT_ENCODER}, a folder, or a prepared file",
    )
    add("--column", choices=("upos", "xpos"), help="the CoNLL-U column to read tags from")
    add_reading_arguments(parser)


def read_gold(paths: Sequence[str], options: argparse.Namespace) -> list[Sentence]:
    language = language_for(options.language) if options.language else None
    how = {"format": options.format, "language": language, "column": options.column}
    return [
        Sentence([word.form for word in sentence.words], [word.tag for word in sentence.words])
        for path in paths
        for sentence in counted(read_file(path, tagged=True, notify=tell, **how), "Reading")
    ]


def chosen_encoder(options: argparse.Namespace) -> str | None:
    if options.encoder and options.tagger != catalog.DEFAULT:
        raise Refusal(f"Only the {catalog.DEFAULT} tagger uses an encoder. Leave out --encoder.")
    return ready_encoder(options.encoder) if options.encoder else None


def ready_encoder(given: str) -> str:
    """Prepares the encoder if need be, and returns the name under which a model records it."""
    from taggers.encoder.preparing import install, prepare

    if Path(given).is_file():
        return install(Path(given), encoders())
    name = str(Path(given).resolve()) if Path(given).is_dir() else given
    with progress_bar(f"Preparing {name}") as progress:
        prepare(name, encoders(), progress)
    return name


def with_vectors(sentences: Sequence[Sentence], name: str) -> list[Sentence]:
    from taggers.encoder.encoding import Encoder

    encoder = Encoder(name, encoders())
    with progress_bar("Encoding") as progress:
        vectors = encoder.encode([sentence.forms for sentence in sentences], progress)
    return [s._replace(vectors=rows) for s, rows in zip(sentences, vectors, strict=True)]
