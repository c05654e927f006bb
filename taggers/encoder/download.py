"""Fetches a model's files from Hugging Face, and carries on where an earlier attempt stopped.

The hub's own `hf_hub_download` starts a large file afresh after the program has been closed.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import file_digest, sha256
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from taggers.errors import TaggerError
from taggers.progress import Progress

_TIMEOUT_SECONDS = 60
_ATTEMPTS = 5


class _Interrupted(TaggerError):
    pass


def download(name: str, files: Sequence[str], target: Path, progress: Progress) -> None:
    with _explained(name):
        urls = [hf_hub_url(name, file) for file in files]
        facts = [get_hf_file_metadata(url, timeout=_TIMEOUT_SECONDS) for url in urls]
    sizes = [fact.size or 0 for fact in facts]
    told = 0.0
    for number, (file, url, fact) in enumerate(zip(files, urls, facts, strict=True)):
        # Named for its content, so a file that has changed on the hub is not joined to an old half.
        part = target / f"{sha256(f'{file} {fact.etag}'.encode()).hexdigest()[:16]}.part"
        for done in _fetch_with_retries(name, url, part, sizes[number]):
            share = min(1, round((sum(sizes[:number]) + done) / max(sum(sizes), 1), 3))
            if share > told:
                progress(told := share)
        _verify(name, part, fact.etag or "")
        part.replace(target / file)


def _fetch_with_retries(name: str, url: str, part: Path, size: int) -> Iterator[int]:
    part.touch()
    failures = 0
    while (done := part.stat().st_size) < size or not done:
        try:
            yield from _fetch(name, url, part, done)
        except _Interrupted:
            if failures == _ATTEMPTS - 1:
                raise
        # A poor line may drop any number of times, so long as each attempt gets further.
        failures = 0 if part.stat().st_size > done else failures + 1
        if failures == _ATTEMPTS:
            raise _Interrupted(f"The download of {name} keeps stopping short. Try again later.")


def _fetch(name: str, url: str, part: Path, done: int) -> Iterator[int]:
    headers = build_hf_headers() | {"Range": f"bytes={done}-", "Accept-Encoding": "identity"}
    with part.open("ab") as file:
        for resumed, chunk in _chunks(name, url, headers):
            if not resumed and done:
                file.truncate(0)
                file.seek(done := 0)
            file.write(chunk)
            yield file.tell()


def _chunks(name: str, url: str, headers: dict[str, str]) -> Iterator[tuple[bool, bytes]]:
    with (
        _explained(name),
        get_session().stream(
            "GET", url, headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True
        ) as response,
    ):
        response.raise_for_status()
        for chunk in response.iter_bytes():
            yield response.status_code == HTTPStatus.PARTIAL_CONTENT, chunk


def _verify(name: str, part: Path, etag: str) -> None:
    """A large file's tag on the hub is its SHA-256."""
    if re.fullmatch("[0-9a-f]{64}", etag):
        with part.open("rb") as file:
            sound = file_digest(file, "sha256").hexdigest() == etag
        if not sound:
            part.unlink()
            raise TaggerError(f"The download of {name} arrived damaged. Try again.")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    # The hub's client raises the errors of whichever HTTP library its version is built on.
    except Exception as error:
        refused = isinstance(error, HfHubHTTPError) and error.response.status_code in (
            401,
            403,
            404,
        )
        if refused or isinstance(error, HFValidationError):
            raise TaggerError(
                f"{name} is not a folder, nor a model on Hugging Face with config.json, "
                "tokenizer.json and model.safetensors. Check the name."
            ) from error
        raise _Interrupted(
            f"{name} could not be downloaded ({error}). Check the connection and try again: "
            "what has arrived is kept."
        ) from error
