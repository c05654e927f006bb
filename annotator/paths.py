"""Where the product's own files and its users' data are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_RESOURCES = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DOCS = _RESOURCES / "docs"
FIXTURES = _RESOURCES / "fixtures"
STATIC = _RESOURCES / "static"
TEMPLATES = _RESOURCES / "templates"


def home() -> Path:
    """The folder of the database, the models and the secret key. It may not exist yet."""
    named = os.environ.get("TAGLOOP_HOME")
    if named:
        return Path(named).expanduser().resolve()
    return platformdirs.user_data_path("tagloop", appauthor=False)


def encoders() -> Path:
    """The folder of prepared encoders and their cached vectors."""
    return home() / "encoders"
