"""Reading the environment variables that the settings use, and refusing malformed ones."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from annotator.errors import Refusal


def address(name: str, schemes: tuple[str, ...], example: str) -> str:
    """The value is never quoted in the message, since it may hold a password."""
    value = os.environ.get(name, "").strip()
    if value and _parts(value).scheme not in schemes:
        raise Refusal(f"{name} is not an address of the right kind. Write it like {example}.")
    return value


def database_address() -> str:
    example = "postgres://name:password@host/database"
    value = address("DATABASE_URL", ("postgres", "postgresql"), example)
    if value and not find_spec("psycopg"):
        raise Refusal("DATABASE_URL needs the PostgreSQL driver. Install tagloop[postgres].")
    return value


def site_address() -> SplitResult:
    example = "https://tagloop.example.org"
    value = address("TAGLOOP_ADDRESS", ("http", "https"), example).rstrip("/").lower()
    parts = _parts(value)
    if value and (not parts.hostname or value != f"{parts.scheme}://{parts.netloc}"):
        raise Refusal(f"TAGLOOP_ADDRESS must name a host and no path. Write it like {example}.")
    return parts


def seconds(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or not int(value):
        raise Refusal(f"{name} is {value}. Set it to a whole number of seconds, above 0.")
    return int(value)


def log_level(default: str) -> str:
    value = (os.environ.get("TAGLOOP_LOG_LEVEL") or default).upper()
    if value not in ("INFO", "WARNING", "ERROR"):
        raise Refusal(f"TAGLOOP_LOG_LEVEL is {value}. Set it to INFO, WARNING or ERROR.")
    return value


def secret_key() -> str:
    value = os.environ.get("TAGLOOP_SECRET_KEY", "")
    if 0 < len(value) < 50:
        raise Refusal("TAGLOOP_SECRET_KEY is too short. Use 50 random characters or more.")
    return value


def storage() -> dict[str, Any]:
    """An entry of Django's STORAGES. The S3 client reads its address and keys for itself."""
    value = os.environ.get("TAGLOOP_STORAGE", "").strip()
    if not value or Path(value).is_absolute():
        backend = "django.core.files.storage.FileSystemStorage"
        return {"BACKEND": backend, "OPTIONS": {"location": value or None}}
    parts = _parts(value)
    if parts.scheme != "s3" or not parts.hostname or parts.netloc.lower() != parts.hostname:
        raise Refusal("TAGLOOP_STORAGE must be a folder's full path, or like s3://bucket/folder.")
    if not find_spec("storages"):
        raise Refusal("TAGLOOP_STORAGE needs the S3 client. Install tagloop[s3].")
    options = {
        "bucket_name": parts.netloc,
        "location": parts.path.strip("/"),
        # As in a folder: a job that runs twice must not replace, then delete, the first run's file.
        "file_overwrite": False,
        # By default it holds all of an open file in memory.
        "max_memory_size": 1 << 20,
    }
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}


def _parts(value: str) -> SplitResult:
    try:
        parts = urlsplit(value)
        _ = parts.port
    except ValueError:
        return urlsplit("")
    return parts
