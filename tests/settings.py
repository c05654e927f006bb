"""The site's settings, with a throw-away home folder."""

import atexit
import os
import shutil
import tempfile

os.environ["TAGLOOP_HOME"] = tempfile.mkdtemp(prefix="tagloop-test-")
atexit.register(shutil.rmtree, os.environ["TAGLOOP_HOME"], ignore_errors=True)

from annotator.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("postgresql"):  # noqa: F405
    # Named after the home folder, so that several runs can share one server.
    DATABASES["default"]["TEST"] = {"NAME": HOME.name.replace("-", "_")}  # noqa: F405
else:
    # A file, as on a real site, since threads cannot read and write at once in memory.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}  # noqa: F405
