"""Save every project, account and stored file in one file. People may go on working."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotator.backups.writing import back_up_project, back_up_site
from annotator.commands.progress import progress_bar
from annotator.commands.site import find_project
from annotator.database.copies import written_whole
from annotator.errors import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--project", metavar="SLUG", help="only this one, and no passwords")


def run(options: Namespace) -> None:
    path = options.file.resolve()
    if path.exists() and not path.is_file():
        raise Refusal(f"{options.file} is not a file. Name the file to write, such as backup.zip.")
    with (
        written_whole(path) as partial,
        partial.open("wb") as file,
        progress_bar("Backing up") as progress,
    ):
        if options.project:
            back_up_project(find_project(options.project), file, progress)
        else:
            back_up_site(file, progress)
    print(f"Saved the backup in {options.file}.", file=sys.stderr)
