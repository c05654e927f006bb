import multiprocessing
import os
import subprocess
import sys
from multiprocessing.connection import wait

from annotator.comparison.child import call_in_child


def test_one_child_serves_until_it_has_been_idle_and_then_another():
    first = call_in_child("os.getpid")
    assert call_in_child("os.getpid") == first != os.getpid()
    (child,) = (child for child in multiprocessing.active_children() if child.pid == first)
    call_in_child("builtins.exec", "import annotator.comparison.child as c; c.IDLE_SECONDS = 0.1")
    assert wait([child.sentinel], timeout=30)
    assert call_in_child("os.getpid") not in (first, os.getpid())


def test_the_site_tries_a_model_without_loading_numpy():
    script = (
        "import django, sys; django.setup(); import annotator.comparison.trained;"
        "print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
