"""On khPOS: the operations that Pyrrha was timed on, and the wait between two batches."""

import re
import resource
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from benchmarks.corpora import read_corpus
from benchmarks.server import Server
from benchmarks.sweep_text import write_vertical
from benchmarks.sweep_work import finish_round, wait_for_jobs
from benchmarks.targets import Targets
from benchmarks.visitor import Shown, Visitor, sentences_on, tag_keys_on
from taggers.base import in_groups

# Pyrrha's server time in ms, as measured on such a machine. Its page took from 70 to 147.
PYRRHA = {"import": 3800, "export": 3100, "page": 70, "save": 44, "search": 41}
PROJECT = "/p/khmer/"
REPEATS = 30


def measure(folder: Path, targets: Targets) -> None:
    times = _operations(Server(folder / "operations"))
    for name, theirs in PYRRHA.items():
        title = f"{name}, {times[name]:,.0f} ms, over Pyrrha's {theirs:,}"
        targets.at_most(title, times[name] / theirs, 0.5, form=".2f")
    for raw in (False, True):
        title = f"seconds between batches, 70,000 words of gold, {'raw' if raw else 'cut'} text"
        targets.at_most(title, _wait(Server(folder / f"wait-{raw}"), raw=raw), 3, form=".1f")


def _operations(server: Server) -> dict[str, float]:
    """Commands count with their start-up, and requests as the browser waits for them."""
    corpus = write_vertical(server.home / "gold.tsv", read_corpus("km_khpos"))
    text = write_vertical(server.home / "text.tsv", read_corpus("km_khpos_opentest"))
    _create(server)
    times = {
        "import": _processor(server, "import", "khmer", corpus, "--as", "gold", "--add-tags"),
        "export": _processor(server, "export", "khmer", "--format", "tsv", "-o", "out"),
    }
    server.command("import", "khmer", text, "--as", "text")
    with server:
        lead = _lead(server)
        grid = lead.post(f"{PROJECT}continue/")
        words = (word for sentence in sentences_on(grid.text).values() for word in sentence)
        noun = tag_keys_on(grid.text)["NN"]
        # Ours holds about 400 words, and Pyrrha's 100.
        times["page"] = _median(lambda: lead.get(grid.url.path))
        times["search"] = _median(lambda: lead.get(f"{PROJECT}search/", form="ប្រទេស"))
        times["save"] = _median(lambda: lead.confirm(PROJECT, [next(words)], [noun]))
    return times


def _wait(server: Server, *, raw: bool) -> float:
    corpus = read_corpus("km_khpos")
    gold = next(in_groups(corpus, 60_000))
    rest = corpus[len(gold) :]
    text = write_vertical(server.home / "text.tsv", rest)
    if raw:
        text = server.home / "text.txt"
        lines = (re.sub("[_~]", "", "".join(sentence.forms)) for sentence in rest)
        text.write_text("\n\n".join(lines), "utf-8")
    _create(server)
    gold_file = write_vertical(server.home / "gold.tsv", gold)
    server.command("import", "khmer", gold_file, "--as", "gold", "--add-tags")
    server.command("import", "khmer", text, "--as", "text")

    def accepting(number: int, words: Sequence[Shown], keys: Mapping[str, str]) -> list[str]:
        return [word.tag or keys["NN"] for word in words]

    with server:
        return finish_round(server, PROJECT, [_lead(server)], accepting)


def _create(server: Server) -> None:
    server.command("create", "khmer", "--language", "km", "--tagset", "khmer-khpos")


def _lead(server: Server) -> Visitor:
    lead = Visitor(server.address)
    lead.sign_up(server.first_account_link(), "lead")
    wait_for_jobs(server)
    return lead


def _processor(server: Server, *arguments: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    server.command(*arguments)
    return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def _median(request: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        request()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)
