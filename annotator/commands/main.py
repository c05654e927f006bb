"""Finds the command and runs it.

A command is a module of this package with a docstring, `add_arguments(parser)` and
`run(options)`. Only the one called is imported, so those that work on files never load Django.
"""

import argparse
import atexit
import gc
import io
import os
import sys
from importlib import import_module

from annotator.errors import Refusal
from taggers.errors import TaggerError

SITE_COMMANDS = {
    "serve": "start the site",
    "demo": "make a small project to try",
    "create": "make a project",
    "import": "add text or gold to a project",
    "export": "write a project's gold",
    "worker": "run a team server's background jobs",
    "password": "print a link that sets a new password",
    "backup": "save everything in one file",
    "restore": "bring a backup back",
}
FILE_COMMANDS = {
    "convert": "write a file in another format",
    "train": "train a tagger on files",
    "tag": "tag a file with a trained model",
    "simulate": "replay the loop on a gold corpus",
    "encoder": "download an encoder, or carry one between computers",
    "evaluate": "compare the taggers on gold files",
}
COMMANDS = SITE_COMMANDS | FILE_COMMANDS


def main() -> None:
    # Starting and ending make many objects and little garbage, and looking for it is slow.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    try:
        dispatch(sys.argv[1:])
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except (Refusal, TaggerError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def dispatch(arguments: list[str]) -> None:
    name = arguments[0] if arguments else "help"
    if name in ("help", "-h", "--help"):
        print("usage: tagloop COMMAND [--help] ...\n")
        print("\n".join(f"  {command:<10}{summary}" for command, summary in COMMANDS.items()))
        return
    if name not in COMMANDS:
        _run_django_command(name, arguments)
        return
    if name in SITE_COMMANDS:
        import_module("django").setup()
    # `import` is a keyword, so no module can have that name.
    module = import_module(f"{__package__}.{'import_files' if name == 'import' else name}")
    parser = argparse.ArgumentParser(prog=f"tagloop {name}", description=module.__doc__)
    module.add_arguments(parser)
    options = parser.parse_args(arguments[1:])
    if name in SITE_COMMANDS:
        with import_module(f"{__package__}.progress").progress_bar("Preparing the database") as bar:
            import_module("annotator.database.schema").migrate(bar)
    module.run(options)


def _run_django_command(name: str, arguments: list[str]) -> None:
    import_module("django").setup()
    management = import_module("django.core.management")
    if name not in management.get_commands():
        raise Refusal(f"There is no command {name}. The commands are {', '.join(COMMANDS)}.")
    management.execute_from_command_line(["tagloop", *arguments])
