"""Visitors whose every request is timed, under the name of its route."""

import html
import os
import re
import time
from collections.abc import Iterator
from functools import cache
from urllib.parse import urljoin

import django
import httpx
from django.urls import URLResolver, get_resolver, resolve

from benchmarks.sweep_table import Timings
from benchmarks.visitor import Visitor

# A page's first view also loads its templates.
VIEWS = 3
# The page shows a bar of its own until this download starts.
WITH_A_BAR = ("GET download-model",)
_timed: set[str] = set()


def timed_visitor(address: str, timings: Timings) -> Visitor:
    started = 0.0

    def start(request: httpx.Request) -> None:
        nonlocal started
        started = time.perf_counter()

    def record(response: httpx.Response) -> None:
        begun = time.perf_counter() - started
        response.read()
        whole = time.perf_counter() - started
        interface, name = _interface(response), _name(response.request)
        timings.add(interface, name, whole)
        if interface == "download" and name not in WITH_A_BAR:
            # From then on, the browser shows its own progress.
            timings.add("start of download", name, begun)

    visitor = Visitor(address)
    visitor.http.event_hooks = {"request": [start], "response": [record]}
    return visitor


def follow_links(visitor: Visitor, start: str) -> None:
    """Look at one of each kind of page that can be reached. Of several, the first is taken."""
    waiting, seen = [start], set()
    for address in waiting:
        kind = _name(visitor.http.build_request("GET", address))
        if kind in seen:
            continue
        seen.add(kind)
        page = visitor.http.get(address, headers={"Accept": "text/html"}).raise_for_status()
        if "html" in page.headers["Content-Type"]:
            for _ in range(VIEWS - 1):
                visitor.http.get(page.url)
            links = re.findall(r'(?:href|hx-get|src)="([^"#]+)', page.text)
            found = (urljoin(page.url.path, html.unescape(link)) for link in links)
            # Not into other projects.
            own = (link for link in found if link.startswith(start) or link[:3] != "/p/")
            waiting += [link for link in own if re.match("/(?!static/)", link)]


def untimed_routes() -> list[str]:
    return sorted({name for route, name in _routes(_resolver()) if route not in _timed})


@cache
def _resolver() -> URLResolver:
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    django.setup()
    return get_resolver()


def _routes(resolver: URLResolver, start: str = "") -> Iterator[tuple[str, str]]:
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from _routes(entry, f"{start}{entry.pattern}")
        else:
            yield f"{start}{entry.pattern}", str(entry.name)


def _name(request: httpx.Request) -> str:
    _resolver()
    match = resolve(request.url.path)
    _timed.add(match.route)
    parts = [value for key, value in match.kwargs.items() if key in ("kind", "name", "format")]
    query = sorted(set(request.url.params) - {"format"})
    parts += request.url.params.get_list("format")
    name = " ".join([request.method, str(match.url_name), *parts])
    return f"{name} ?{'&'.join(query)}" if query else name


def _interface(response: httpx.Response) -> str:
    request = response.request
    if "Authorization" in request.headers:
        return "API"
    if request.method == "POST" and "multipart" in request.headers.get("Content-Type", ""):
        return "upload"
    if request.method == "POST" and b"password" in request.read()[:200]:
        return "password"
    return "download" if "attachment" in response.headers.get("Content-Disposition", "") else "page"
