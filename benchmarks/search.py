"""The server's CPU time for a search or the lexicon, on khPOS and on five copies of it."""

import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.corpora import read_corpus
from benchmarks.server import Server
from benchmarks.targets import Targets
from benchmarks.visitor import Visitor, tag_keys_on

_COPIES = 5
_TRIES = 3
_REQUESTS = 25
_PAGES = {
    "the commonest word": ("search", {"form": "។"}),
    "a noun": ("search", {"form": "ប្រទេស"}),
    "part of a word": ("search", {"form": "ការ", "match": "contains"}),
    "a tag": ("search", {"tag": "NN"}),
    "a tag after a word": ("search", {"tag": "NN", "before": "មួយ"}),
    "two tags": ("search", {"tag": "NN", "after_tag": "JJ"}),
    "a word, sorted": ("search", {"form": "នៅ", "sort": "before"}),
    "the lexicon": ("lexicon", {}),
}


class Site:
    def __init__(self, stack: ExitStack, copies: int) -> None:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        corpus = "".join(
            "".join(f"{form}\t{tag}\n" for form, tag in zip(forms, tags or (), strict=True)) + "\n"
            for forms, tags, _vectors in read_corpus("km_khpos")
        )
        (home / "gold.tsv").write_text(corpus * copies, "utf-8")
        self.server = server = Server(home)
        server.command("create", "km", "--language", "km", "--tagset", "khmer-khpos")
        server.command("import", "km", "gold.tsv", "--as", "gold", "--add-tags")
        stack.enter_context(server)
        self.lead = Visitor(server.address)
        self.lead.sign_up(server.first_account_link(), "lead")
        while server.query("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"):
            time.sleep(0.5)
        self.keys = tag_keys_on(self.lead.get("/p/km/search/").text)

    def milliseconds(self, page: str, query: dict[str, str]) -> float:
        query = {name: self.keys.get(value, value) for name, value in query.items()}
        started = self._cpu_seconds()
        for _ in range(_REQUESTS):
            self.lead.get(f"/p/km/{page}/", **query)
        return 1000 * (self._cpu_seconds() - started) / _REQUESTS

    def _cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.server.process.pid}/stat").read_text().rpartition(")")[2]
        return sum(map(int, fields.split()[11:13])) / os.sysconf("SC_CLK_TCK")


def main(arguments: list[str]) -> int:
    if not Path("/proc/self/stat").exists():
        sys.exit("This benchmark reads the server's CPU time from /proc, so it needs Linux.")
    targets = Targets()
    with ExitStack() as stack:
        sites = Site(stack, 1), Site(stack, _COPIES)
        # By turns, so that whatever else is running slows all pages and both sites alike.
        tries = [
            {name: [site.milliseconds(*page) for site in sites] for name, page in _PAGES.items()}
            for _ in range(_TRIES)
        ]
    for name in _PAGES:
        small, large = map(min, zip(*(each[name] for each in tries), strict=True))
        targets.at_most(f"{name}, ms", small, 20, form=".1f")
        targets.at_most(f"{name}, growth on {_COPIES} copies", large / small, 1.3, form=".2f")
    return targets.close()
