"""Make a small project with a few finished rounds and an open batch. Its gold is model-labelled."""

import sys
from argparse import ArgumentParser, Namespace

from annotator.commands.progress import progress_bar
from annotator.commands.site import find_lead
from annotator.demo.building import build_demo
from annotator.demo.project import create_demo


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--lead", metavar="NAME", help="default: the site's first account")


def run(options: Namespace) -> None:
    project = create_demo(find_lead(options.lead))
    with progress_bar("Making the demo") as progress:
        build_demo(project, progress)
    print(f"Made the project {project.slug}. Start the site to see it.", file=sys.stderr)
