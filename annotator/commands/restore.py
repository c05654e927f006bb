"""Bring a backup back. An empty site becomes the one backed up; any other gains its projects."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotator.backups.archive import open_backup
from annotator.backups.restoring import add_projects
from annotator.backups.whole_site import restore_site, site_is_empty
from annotator.commands.progress import progress_bar
from annotator.commands.site import find_lead


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--lead", metavar="NAME", help="of projects that are added (default: the first account)"
    )


def run(options: Namespace) -> None:
    lead = find_lead(options.lead)
    with (
        options.file.open("rb") as file,
        open_backup(file) as backup,
        progress_bar("Restoring") as progress,
    ):
        if backup.manifest.whole_site and site_is_empty():
            restore_site(backup, progress)
            message = "Restored the whole site. Everyone signs in as before."
        else:
            slugs = ", ".join(project.slug for project in add_projects(backup, lead, progress))
            message = (
                f"Added {slugs}, and replaced nothing. The people in the backup have new accounts"
                " with no password: give each a password link from the People page."
            )
    print(message, file=sys.stderr)
