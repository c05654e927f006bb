"""Write a file in another format, to standard output or to a file."""

import argparse
import sys
from pathlib import Path

from annotator.commands.format_options import add_reading_options, add_writing_options
from annotator.commands.output import write_whole
from annotator.commands.progress import counted
from annotator.errors import Refusal
from annotator.formats.reading import read_file
from annotator.formats.tagset_files import read_tagset
from annotator.formats.tagsets import TagSetRecord, builtin_tagsets
from annotator.formats.writing import WRITERS, write
from annotator.languages.profiles import language_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the file to read, or - for standard input")
    add("--to", required=True, choices=WRITERS, help="the format to write")
    add("--language", metavar="CODE", help="the text's language, such as km")
    add("--tagset", metavar="NAME", help="a built-in tag set or a file, for its universal tags")
    add_reading_options(parser)
    add_writing_options(parser)


def run(options: argparse.Namespace) -> None:
    notices: list[str] = []
    tagset = _tagset(options.tagset) if options.tagset else None
    tags = tagset.universal() if tagset else {}
    sentences = read_file(
        options.file,
        tagged=None,
        format=options.format,
        language=language_for(options.language) if options.language else None,
        known_tags=tags,
        column=options.column,
        columns=options.columns,
        cut=options.cut,
        font=options.font,
        notify=notices.append,
    )
    chunks = write(
        counted(sentences, "Converting"),
        options.to,
        tags=tags,
        placeholder_tree=options.placeholder_tree,
        separator=options.separator,
        lemmas=options.lemmas,
        open_classes=[tag.code for tag in tagset.tags if tag.open_class] if tagset else (),
        notify=notices.append,
    )
    write_whole(chunks, options.output)
    for notice in notices:
        print(notice, file=sys.stderr)


def _tagset(name: str) -> TagSetRecord:
    builtin = builtin_tagsets()
    if name in builtin:
        return builtin[name]
    if not Path(name).is_file():
        raise Refusal(f"There is no tag set {name}. Name a file, or one of {', '.join(builtin)}.")
    return read_tagset(Path(name).read_bytes(), name)
