"""Reading search pages as a browser would."""

import csv
import io
import re
from html import unescape

from tests.team import client_of

_LINE = re.compile(
    r'class="sentence-number">(\d+)<.*?class="word [^>]*><bdi>(.*?)</bdi><b>(.*?)</b>', re.DOTALL
)


def onward(page):
    """The fields of the form that fetches more lines, if there is one."""
    return dict(re.findall(r'name="(place|gathered|pending|room)" value="(.*?)"', page))


def pages(team, member=None, **query):
    client = client_of((member or team.annotator).user)
    page = client.get(f"{team.url}search/", query).text
    yield page
    while fields := onward(page):
        page = client.post(f"{team.url}search/lines/", fields, query_params=query).text
        yield page


def lines_on(page):
    return [(int(n), unescape(form), unescape(code)) for n, form, code in _LINE.findall(page)]


def found(team, member=None, **query):
    """The sentence number, form and tag of every line."""
    return [line for page in pages(team, member, **query) for line in lines_on(page)]


def numbers(team, member=None, **query):
    return [number for number, _form, _code in found(team, member, **query)]


def sheet(team, path, **query):
    text = client_of(team.viewer.user).get(f"{team.url}{path}/download/", query).getvalue().decode()
    assert text[0] == "\N{ZERO WIDTH NO-BREAK SPACE}"
    return list(csv.reader(io.StringIO(text[1:])))
