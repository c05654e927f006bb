"""A site of a given size, for the scale benchmark. Three fifths of its words are gold."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from resource import struct_rusage
from typing import NamedTuple

from benchmarks.scale_corpus import write_corpus
from benchmarks.server import Server
from benchmarks.visitor import Visitor


class Cost(NamedTuple):
    words: int
    # Without the processor time that the command takes to start.
    seconds: float
    megabytes: float


class Site:
    project = "/p/scale/"

    def __init__(self, home: Path, words: int, env: Mapping[str, str]) -> None:
        self.settings = env
        self.server = Server(home, env=env)
        self.gold_words = words * 3 // 5
        creation = ["--language", "fil", "--tagset", "universal", "--seed", 1000]
        self.server.command("create", "scale", *creation)
        gold = write_corpus(home / "gold.tsv", self.gold_words, seed=1)
        self.imported = self._cost("import", "scale", str(gold), "--as", "gold")
        text = write_corpus(home / "text.tsv", words - self.gold_words, seed=2)
        self.server.command("import", "scale", text, "--as", "text")

    def export(self) -> Cost:
        return self._cost("export", "scale", "--format", "vertical", "-o", "export.tsv")

    def serve(self, stack: ExitStack) -> None:
        """Returns once the first round is open."""
        stack.enter_context(self.server)
        self.addresses = [self.server.address]
        if "CELERY_BROKER_URL" in self.server.env:
            stack.enter_context(self.server.worker())
            # A web process for each of two cores, as docs/deployment.md advises.
            second = Server(self.server.home, env=self.settings)
            self.addresses.append(stack.enter_context(second).address)
        self.lead = Visitor(self.server.address)
        self.lead.sign_up(self.server.first_account_link(), "lead")
        # Asking for pages all the while would slow the training.
        while self.server.query("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"):
            time.sleep(0.5)

    def _cost(self, *arguments: str) -> Cost:
        start_up = self._run(arguments[0], "--help")[1].ru_utime
        seconds, usage = self._run(*arguments)
        unit = 1 if sys.platform == "darwin" else 1024
        return Cost(self.gold_words, seconds - start_up, usage.ru_maxrss * unit / 1e6)

    def _run(self, *arguments: str) -> tuple[float, struct_rusage]:
        server, started = self.server, time.perf_counter()
        with server.log.open("a") as log:
            process = subprocess.Popen(
                [*server.program, *arguments],
                env=server.env,
                cwd=server.home,
                stdout=log,
                stderr=log,
            )
            _pid, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise RuntimeError(server.log.read_text())
        return time.perf_counter() - started, usage
