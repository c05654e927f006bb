"""Write a project's gold: by default, every sentence whose words are all gold."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial

from annotator.commands.format_options import add_writing_options, name_and_value
from annotator.commands.output import write_whole
from annotator.commands.progress import progress_bar
from annotator.commands.site import find_project
from annotator.corpus.visibility import visible_documents
from annotator.errors import Refusal
from annotator.formats.writing import WRITERS
from annotator.projects.models import Project
from annotator.transfer.downloads import make, new_release
from annotator.transfer.exporting import export_gold
from annotator.transfer.selection import Choices, parse_split

_tell = partial(print, file=sys.stderr)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("slug")
    add("--format", required=True, choices=WRITERS)
    add_writing_options(parser)
    add("--column", choices=("upos", "xpos"), help="the CoNLL-U column to write tags in")
    tags = parser.add_mutually_exclusive_group().add_argument
    tags("--level", type=int, metavar="N", help="write the tags of this level")
    tags("--universal", action="store_true", help="write universal tags")
    several = partial(add, action="append", default=[])
    several("--document", metavar="TITLE", help="only this document; may be repeated")
    several("--where", type=name_and_value, metavar="FIELD=VALUE", help="only such documents")
    several("--round", dest="rounds", type=int, metavar="N", help="only this round; 0 is the seed")
    add(
        "--sentences",
        choices=("gold", "partial", "all"),
        default="gold",
        help="those that are wholly gold, those with any gold, or all",
    )
    add("--machine", action="store_true", help="also sentences left to the machine, marked so")
    add("--split", metavar="80/10/10", help="write a zip of train, dev and test files")
    add("--release", metavar="NAME", help="keep it as a release, which -o also copies")
    add("--licence", default="", help="the release's licence")
    add("--credits", default="", help="for the release's README")


def run(options: Namespace) -> None:
    project = find_project(options.slug)
    given = {name: value for name, value in vars(options).items() if name in Choices._fields}
    choices = Choices(**given)._replace(
        where=dict(options.where),
        documents=[pk for title in options.document for pk in _titled(project, title)],
        split=parse_split(options.split) if options.split else (),
    )
    if options.release is None:
        write_whole(_chunks(project, options.format, choices), options.output)
        return
    about = {"name": options.release, "licence": options.licence, "credits": options.credits}
    release = new_release(project, None, options.format, choices, **about)
    with progress_bar("Exporting") as progress:
        make(release, progress)
    if release.refusal:
        raise Refusal(release.refusal)
    _tell(*release.notices, f"Made {release.file_name}, SHA-256 {release.sha256}.", sep="\n")
    if options.output:
        with release.file.open("rb") as file:
            write_whole(file.chunks(), options.output)


def _chunks(project: Project, format: str, choices: Choices) -> Iterator[bytes]:
    notices: list[str] = []
    with progress_bar("Exporting") as progress:
        yield from export_gold(project, format, notices.append, choices, progress)
    for notice in notices:
        _tell(notice)


def _titled(project: Project, title: str) -> list[int]:
    if ids := list(visible_documents(project).filter(title=title).values_list("pk", flat=True)):
        return ids
    raise Refusal(f"No document is titled {title}. The Documents page lists them.")
