"""The sweep's commands, each in a terminal of its own and timed with its start-up."""

import os
import pty
import subprocess
import termios
import time
from collections.abc import Mapping
from contextlib import suppress

from benchmarks.server import Server
from benchmarks.sweep_table import Timings
from benchmarks.sweep_text import Text

SLUG = "sweep"
FORMATS = ("vertical", "inline", "conllu", "csv", "xlsx", "jsonl")


def on_files(server: Server, text: Text, timings: Timings) -> None:
    def run(name: str, *arguments: object) -> None:
        _run(server, timings, name, *arguments)

    run("help", "--help")
    for format in FORMATS:
        run(f"convert to {format}", "convert", text.whole, "--to", format, "-o", f"made.{format}")
        run(f"convert from {format}", "convert", f"made.{format}", "--to", "vertical")
    run("train", "train", text.whole, "-o", "made.model")
    run("tag", "tag", "made.model", text.forms)
    run("tag --raw", "tag", "made.model", text.raw, "--raw")
    sizes = ("--seed", text.words // 5, "--batch", min(10_000, text.words // 10), "--rounds", 2)
    for mode in ("batch", "live"):
        run(f"simulate, two rounds, {mode}", "simulate", text.whole, *sizes, "--mode", mode)
    run("evaluate, crf, two folds", "evaluate", text.whole, "--tagger", "crf", "--folds", 2)


def make_project(server: Server, text: Text, timings: Timings) -> None:
    def run(name: str, *arguments: object) -> None:
        _run(server, timings, name, *arguments)

    run("the first of all, which makes the database", "create", "first", "--language", "gd")
    run("demo", "demo")
    sizes = ("--seed", 1000, "--batch", min(10_000, text.words // 10))
    run("create", "create", SLUG, "--language", "gd", *sizes)
    run("import gold", "import", SLUG, *text.gold, "--as", "gold", "--add-tags")


def on_project(server: Server, timings: Timings) -> None:
    def run(name: str, *arguments: object) -> None:
        _run(server, timings, name, *arguments)

    for format in (*FORMATS, "treetagger", "lexicon", "text"):
        run(f"export {format}", "export", SLUG, "--format", format, "-o", "exported")
    run("password", "password")
    run("backup", "backup", "backup.zip")
    elsewhere = {"TAGLOOP_HOME": str(server.home / "restored")}
    _run(server, timings, "restore", "restore", "backup.zip", env=elsewhere)


def _run(
    server: Server,
    timings: Timings,
    name: str,
    *arguments: object,
    env: Mapping[str, str] | None = None,
) -> None:
    terminal, its_end = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    started = time.perf_counter()
    process = subprocess.Popen(
        [*server.program, *map(str, arguments)],
        env={**server.env, **(env or {})},
        cwd=server.home,
        stdout=subprocess.DEVNULL,
        stderr=its_end,
    )
    os.close(its_end)
    shown = b""
    # Linux ends a terminal's output with an error.
    with suppress(OSError), os.fdopen(terminal, "rb", buffering=0) as screen:
        while more := screen.read(4096):
            shown += more
    if process.wait():
        raise RuntimeError(f"{arguments} failed: {shown.decode()}")
    # A bar is drawn again over itself.
    has_bar = b"\r" in shown.replace(b"\r\n", b"")
    timings.add("command" if has_bar else "silent command", name, time.perf_counter() - started)
