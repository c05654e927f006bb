"""A person without a browser, who uses only the site's own pages and requests."""

import html
import json
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import uuid4

import httpx

PASSWORD = "a long test password"
_WORD = re.compile(
    r'id="w(\d+)" data-version="(\d+)" data-state="(\w+)" data-tag="(\d*)"[^>]*>'
    r"<bdi>(.*?)</bdi><b>(.*?)</b>"
)


class Shown(NamedTuple):
    token: int
    version: int
    state: str
    tag: str
    form: str
    code: str


def sentences_on(page: str) -> dict[int, list[Shown]]:
    """The words of a grid page, by sentence number."""
    parts = re.split(r'<span class="sentence-number">(\d+)</span>', page)[1:]
    return {
        int(number): [
            Shown(int(token), int(version), state, tag, html.unescape(form), html.unescape(code))
            for token, version, state, tag, form, code in _WORD.findall(markup)
        ]
        for number, markup in zip(parts[::2], parts[1::2], strict=True)
    }


def tag_keys_on(page: str) -> dict[str, str]:
    palette = json.loads(re.findall(r'<script id="palette".*?>(.*?)</script>', page)[0])
    return {tag["code"]: tag["key"] for tag in palette["tags"]}


class Visitor:
    def __init__(self, address: str) -> None:
        self.http = httpx.Client(
            base_url=address, follow_redirects=True, timeout=120, trust_env=False
        )
        self.user = 0

    def get(self, path: str, **query: Any) -> httpx.Response:
        return self.http.get(path, params=query).raise_for_status()

    def post(self, path: str, **body: Any) -> httpx.Response:
        token = self.http.cookies.get("tagloop_csrf") or ""
        return self.http.post(path, headers={"X-CSRFToken": token}, **body).raise_for_status()

    def sign_up(self, link: str, name: str) -> None:
        """By the first account's link, or by an invitation."""
        self.get(link)
        page = self.post(
            link, data={"username": name, "password1": PASSWORD, "password2": PASSWORD}
        )
        self.user = int(re.findall(r'data-user="(\d+)"', page.text)[0])

    def make_token(self) -> str:
        page = self.post("/account/tokens/", data={"name": "test"}).text
        return str(re.findall(r'aria-label="New token" value="([^"]+)', page)[0])

    def create_project(self, **fields: object) -> str:
        """Returns the project's path."""
        return self.post("/new/", data={"seed_size": 20000, "batch_size": 10000, **fields}).url.path

    def upload(self, project: str, name: str, data: bytes, kind: str) -> str:
        """The project's page once the file is in, or the preview if that did not let it in."""
        page = self.start_import(project, name, data, kind)
        return self.wait(project) if page.url.path == project else page.text

    def start_import(self, project: str, name: str, data: bytes, kind: str) -> httpx.Response:
        sent = self.post(f"{project}import/", data={"kind": kind}, files={"files": (name, data)})
        # As the preview comes: an empty tag set takes the file's tags.
        others = "add" if 'value="add" selected' in self.wait(sent.url.path) else ""
        return self.post(sent.url.path, data={"kind": kind, "others": others, "import": ""})

    def wait(self, project: str, seconds: float = 120) -> str:
        """The project's page, once no job is running."""
        deadline = time.monotonic() + seconds
        while "hx-trigger" in (page := self.get(project).text):
            if time.monotonic() > deadline:
                raise TimeoutError(page)
            time.sleep(0.05)
        return page

    def confirm(
        self, project: str, words: Sequence[Shown], tags: Sequence[str]
    ) -> Mapping[str, Any]:
        edits = [
            {"token": word.token, "version": word.version, "tag": tag, "shown": word.tag or None}
            for word, tag in zip(words, tags, strict=True)
        ]
        writes = [{"id": uuid4().hex, "edits": edits}]
        answer = self.post(f"{project}save/", json={"user": self.user, "writes": writes}).json()
        result: Mapping[str, Any] = answer["results"][0]
        return result
