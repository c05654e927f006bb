"""Add files to a project. If any has a fault, none is imported."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from annotator.commands.format_options import add_reading_options, name_and_value
from annotator.commands.progress import progress_bar
from annotator.commands.site import find_project
from annotator.errors import Refusal
from annotator.formats.content import on_disk
from annotator.projects.models import Project
from annotator.tagsets.tree import TagTree
from annotator.transfer.admission import notices_for, repeats, unknown_tags
from annotator.transfer.importing import import_files
from annotator.transfer.reading import Reader
from annotator.transfer.survey import KINDS, Options, Upload
from annotator.transfer.surveying import survey


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("slug")
    add("files", nargs="+", type=Path, metavar="FILE")
    add("--as", dest="kind", required=True, choices=KINDS)
    add("--preview", action="store_true", help="show what the files hold, and import nothing")
    add_reading_options(parser)
    add("--add-tags", action="store_true", help="add tags that the tag set lacks")
    add(
        "--map",
        nargs=2,
        action="append",
        default=[],
        metavar=("TAG", "OURS"),
        help="read a tag of the files as one of the project's",
    )
    add("--untag", action="append", default=[], metavar="TAG", help="leave its words untagged")
    repeated = parser.add_mutually_exclusive_group().add_argument
    repeated("--again", action="store_true", help="even if a file is there already")
    repeated("--skip-repeats", action="store_true", help="leave out files that are there already")
    add(
        "--set",
        type=name_and_value,
        action="append",
        default=[],
        metavar="FIELD=VALUE",
        help="the documents' title, source, genre, date, licence or a field of the project's own",
    )


def run(options: Namespace) -> None:
    project = find_project(options.slug)
    chosen = Options.of_kind(
        options.kind,
        **{
            name: value
            for name, value in vars(options).items()
            if name in Options._fields and value
        },
        tag_map=dict(options.map) | dict.fromkeys(options.untag),
        details=dict(options.set),
    )
    with ExitStack() as stack:
        uploads = [_upload(path, stack) for path in options.files]
        if options.preview:
            _preview(project, uploads, chosen)
            return
        with progress_bar("Importing") as progress:
            message = import_files(project, None, uploads, chosen, progress)
    print(message, file=sys.stderr)


def _upload(path: Path, stack: ExitStack) -> Upload:
    # A name on disk may have bytes that are not text, and no database would store those.
    name = str(path).encode(errors="replace").decode()
    stored = stack.enter_context(on_disk(path, name))
    return Upload(name, lambda: stored.open("rb"))


def _preview(project: Project, uploads: list[Upload], options: Options) -> None:
    tree = TagTree.of(project)
    with progress_bar("Reading") as progress:
        found = survey(Reader(project, tree, uploads, options), progress)
    if found.fault:
        raise Refusal(found.fault)
    repeated = repeats(project, found, options)
    for index, file in enumerate(found.files):
        print(f"{file.name}: {file.format}, {file.sentences:,} sentences, {file.words:,} words")
        if index in repeated:
            print(f"  Here already, as {repeated[index]}.")
    print()
    for sentence in found.first:
        print(" ".join(f"{form}/{tag}" if tag else form for form, tag in sentence))
    for code in unknown_tags(tree, found):
        use = found.tags[code]
        print(f"Unknown tag {code}: {use.count:,} words, first in {use.file}, line {use.line}")
    for notice in notices_for(project, found, options):
        print(notice, file=sys.stderr)
