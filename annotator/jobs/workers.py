"""Child processes for background work, which end with their parent.

Training on a thread of the web process would make pages wait for the interpreter's lock.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable

import django
from django.utils.module_loading import import_string

RESTART_SECONDS = 1
# With two cores, training and learning at once would otherwise take turns with people's saves.
NICENESS = 15

logger = logging.getLogger(__name__)


def start_workers(lanes: Iterable[str]) -> None:
    for lane in lanes:
        threading.Thread(target=_keep_running, args=[lane], daemon=True).start()


def run_in_child(function: str, *arguments: object) -> int | None:
    """Waits for the child, and returns its exit code.

    The function is named by string: a spawned process imports this module before Django is set up.
    """
    child = multiprocessing.get_context("spawn").Process(
        target=_run, args=[function, *arguments], daemon=True
    )
    child.start()
    child.join()
    return child.exitcode


def _keep_running(lane: str) -> None:
    while True:
        code = run_in_child("annotator.jobs.lanes.work_on", lane)
        if not threading.main_thread().is_alive():
            return
        logger.warning("The %s worker ended with code %s, and is started again.", lane, code)
        time.sleep(RESTART_SECONDS)


def _run(function: str, *arguments: object) -> None:
    # Ctrl+C reaches every process of the terminal, and stopping is the parent's business.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(NICENESS)
    django.setup()
    import_string(function)(*arguments)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(0)
