import os
import signal
import subprocess
import sys

from annotator.comparison.child import call_in_child


def test_one_child_serves_until_it_ends_and_then_another():
    first = call_in_child("os.getpid")
    assert call_in_child("os.getpid") == first != os.getpid()
    os.kill(first, signal.SIGTERM)
    assert call_in_child("os.getpid") not in (first, os.getpid())


def test_the_site_tries_a_model_without_loading_numpy():
    script = (
        "import django, sys; django.setup(); import annotator.comparison.trained;"
        "print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
