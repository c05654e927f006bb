import re
from urllib.parse import urldefrag, urljoin

from annotator.paths import DOCS
from tests.team import client_of


def test_help_leads_each_role_to_its_own_guide(team):
    assert "/help/leads/" in client_of(team.lead.user).get(team.url).text
    assert "/help/annotators/" in client_of(team.annotator.user).get(team.url).text


def test_every_link_of_the_manual_leads_to_a_page_or_a_heading_of_it(team):
    client = client_of(team.viewer.user)
    addresses = [f"/help/{path.stem}/" for path in DOCS.glob("*.md")]
    articles = {
        a: re.findall("<article.*</article>", client.get(a).text, re.S)[0] for a in addresses
    }
    links = [
        urldefrag(urljoin(address, link))
        for address, article in articles.items()
        for link in re.findall('(?:href|src)="(?!https://)([^"]*)', article)
    ]
    assert len(links) > len(addresses)
    assert [link for link in links if link.url not in articles] == []
    assert [
        link
        for link in links
        if link.fragment and f'id="{link.fragment}"' not in articles[link.url]
    ] == []
    assert client.get("/help/nothing/").status_code == 404
