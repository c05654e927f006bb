"""Annotators who each confirm a sentence every second, while the lead keeps a round training."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from typing import NamedTuple

import httpx

from benchmarks.scale_site import Site
from benchmarks.visitor import Shown, Visitor, sentences_on

ANNOTATORS = 30
_TRAINING = "SELECT state FROM jobs_job WHERE task LIKE '%open_round%' AND state != 'failed'"


class Lesson(NamedTuple):
    milliseconds: list[float]
    errors: int
    # The share of the time in which a round was being trained.
    training: float


def classroom(site: Site, seconds: int) -> Lesson:
    """The sentences come from portions, and are shared out evenly before the clock starts."""
    lead, project = site.lead, site.project
    page = lead.post(f"{project}invitations/", data={"role": 2}).text
    link = re.findall(r'/join/[^"]+', page)[0]
    annotators = [Visitor(address) for address in islice(cycle(site.addresses), ANNOTATORS)]
    for number, annotator in enumerate(annotators):
        annotator.sign_up(link, f"annotator {number}")
    offered = _sentences(site)
    shares = [[next(offered) for _ in range(seconds)] for _ in annotators]
    lead.post(f"{project}rounds/start/")
    start = time.perf_counter() + 1

    def work(number: int) -> list[float | None]:
        return [
            _save(annotators[number], project, words, start + second + number / ANNOTATORS)
            for second, words in enumerate(shares[number])
        ]

    with ThreadPoolExecutor(ANNOTATORS) as threads:
        working = [threads.submit(work, number) for number in range(ANNOTATORS)]
        training = []
        while not all(future.done() for future in working):
            time.sleep(0.25)
            states = site.server.query(_TRAINING)
            training.append(("running",) in states)
            if not states:
                lead.post(f"{project}rounds/start/")
    times = [each for future in working for each in future.result()]
    saved = [each for each in times if each is not None]
    failed_jobs = site.server.query("SELECT 1 FROM jobs_job WHERE state = 'failed'")
    return Lesson(saved, len(times) - len(saved) + len(failed_jobs), sum(training) / len(training))


def _sentences(site: Site) -> Iterator[list[Shown]]:
    """Blind sentences have nothing to confirm. The first portion has been saved to already."""
    last = site.server.query("SELECT min(id) FROM rounds_portion")[0][0]
    while True:
        portions = site.server.query(f"SELECT id FROM rounds_portion WHERE id > {last} ORDER BY id")
        for (last,) in portions:
            page = site.lead.get(f"{site.project}portions/{last}/").text
            yield from (words for words in sentences_on(page).values() if words and words[0].tag)
        site.lead.post(f"{site.project}rounds/start/")
        while site.server.query(_TRAINING):
            time.sleep(0.5)


def _save(annotator: Visitor, project: str, words: list[Shown], due: float) -> float | None:
    """Timed from when it was due, so that a slow save also counts against those behind it."""
    time.sleep(max(0, due - time.perf_counter()))
    try:
        result = annotator.confirm(project, words, [word.tag for word in words])
    except httpx.HTTPError:
        return None
    refused = result.get("refused") or result["conflicts"] or result["lost"]
    return None if refused else 1000 * (time.perf_counter() - due)
