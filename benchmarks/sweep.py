"""Every feature through every interface, at two sizes, worst first.

The text is the Gaelic corpus, which the site was not tuned on.
"""

import argparse
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks import sweep_api, sweep_commands, sweep_khmer, sweep_python
from benchmarks.server import Server
from benchmarks.sweep_pages import Lead
from benchmarks.sweep_table import Table
from benchmarks.sweep_text import Text
from benchmarks.sweep_visits import untimed_routes
from benchmarks.targets import Targets

PARTS = ("site", "files", "khmer")


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="sweep", description=__doc__)
    parser.add_argument("--words", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    options = parser.parse_args(arguments)
    table, targets = Table(options.words), Targets()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TAGLOOP_HOME"] = str(Path(scratch) / "routes")
        # An installed Tagloop has its bytecode.
        os.environ["PYTHONDONTWRITEBYTECODE"] = ""
        for words in options.words:
            server = Server(Path(scratch) / str(words))
            text, timings = Text(server.home, words), table.column(words)
            if "files" in options.only:
                sweep_commands.on_files(server, text, timings)
                sweep_python.call(text, timings)
            if "site" in options.only:
                sweep_commands.make_project(server, text, timings)
                with Lead(server, text, timings) as lead:
                    lead.work()
                    sweep_api.call(lead)
                    sweep_commands.on_project(server, timings)
                    lead.tidy_up()
        table.show()
        if "site" in options.only:
            print(f"Addresses that were not timed: {', '.join(untimed_routes()) or 'none'}.\n")
        table.judge(targets)
        if "khmer" in options.only:
            sweep_khmer.measure(Path(scratch), targets)
    return targets.close()
