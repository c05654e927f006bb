"""Calling a function in a child process, which starts when it is needed and ends when idle."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from pkgutil import resolve_name
from typing import Any

IDLE_SECONDS = 120

_one_caller = threading.Lock()
_countdown = threading.Timer(0, os._exit)


def call_in_child(function: str, *arguments: object) -> Any:
    """The function is named by string, so that this process need not import it."""
    with _one_caller:
        try:
            return _child().submit(_call, function, *arguments).result()
        except BrokenExecutor:
            # The last child has ended.
            _child.cache_clear()
            return _child().submit(_call, function, *arguments).result()


@cache
def _child() -> ProcessPoolExecutor:
    # Ctrl+C reaches every process of the terminal, and stopping is the parent's business.
    deaf = (signal.SIGINT, signal.SIG_IGN)
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), signal.signal, deaf)


def _call(function: str, *arguments: object) -> Any:
    """The child times itself, so that it also ends if its parent was killed."""
    global _countdown
    _countdown.cancel()
    try:
        return resolve_name(function)(*arguments)
    finally:
        _countdown = threading.Timer(IDLE_SECONDS, os._exit, [0])
        _countdown.daemon = True
        _countdown.start()
