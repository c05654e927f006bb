"""Annotators who work through a batch as a browser would, and are nearly always right."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

from benchmarks.server import Server
from benchmarks.visitor import Shown, Visitor, sentences_on, tag_keys_on

# The tags for a sentence's words, from its number, its words and the tags' keys by code.
Answers = Callable[[int, Sequence[Shown], Mapping[str, str]], list[str]]


def wait_for_jobs(server: Server) -> None:
    """Asking for pages all the while would slow them."""
    while server.query("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"):
        time.sleep(0.02)
    if failed := server.query("SELECT task, message FROM jobs_job WHERE state = 'failed'"):
        raise RuntimeError(f"{failed} {server.log.read_text()}")


def finish_round(
    server: Server, project: str, annotators: Sequence[Visitor], answers: Answers
) -> float:
    """Returns the seconds from the batch's last save to a page of the next batch.

    People are slower than any job, so jobs may end before each portion is begun.
    """
    rounds = "SELECT count(*) FROM rounds_round"
    before = server.query(rounds)
    for annotator in cycle(annotators):
        wait_for_jobs(server)
        page = annotator.post(f"{project}continue/").text
        sentences = sentences_on(page)
        for number, words in sentences.items():
            if any(word.state in ("suggested", "blank") for word in words):
                annotator.confirm(project, words, answers(number, words, tag_keys_on(page)))
        if server.query(rounds) != before:
            break
    finished = time.perf_counter()
    # As often as the grid asks.
    while not re.search("data-sentence=", annotator.post(f"{project}portions/next/").text):
        time.sleep(0.5)
    return time.perf_counter() - finished
