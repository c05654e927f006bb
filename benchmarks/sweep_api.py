"""The sweep's calls of the HTTP API."""

import re
from typing import Any

from benchmarks.sweep_commands import SLUG
from benchmarks.sweep_pages import Lead
from benchmarks.sweep_visits import VIEWS, timed_visitor
from benchmarks.sweep_work import wait_for_jobs


def call(lead: Lead) -> None:
    program = timed_visitor(lead.server.address, lead.timings).http
    program.headers["Authorization"] = f"Bearer {lead.lead.make_token()}"

    def ask(method: str, path: str, **body: Any) -> Any:
        response = program.request(method, f"/api/projects{path}", **body).raise_for_status()
        return response.json() if "json" in response.headers["Content-Type"] else None

    for _ in range(VIEWS):
        for path in ("", f"/{SLUG}", f"/{SLUG}/rounds", f"/{SLUG}/rounds/1"):
            ask("GET", path)
        ask("POST", f"/{SLUG}/tag", json={"text": " ".join(lead.text.sentences[0].forms)})
    ask("GET", f"/{SLUG}/export", params={"format": "conllu"})
    ask("POST", f"/{SLUG}/rounds/3/close")
    wait_for_jobs(lead.server)
    ask("POST", f"/{SLUG}/rounds")
    wait_for_jobs(lead.server)
    made = ask("POST", "", json={"name": "Other", "language": "gd"})["slug"]
    with lead.timings.timing("job", "import every word as gold, by the API"):
        files = {"files": ("whole.tsv", lead.text.whole.read_bytes())}
        job = ask("POST", f"/{made}/imports", data={"kind": "gold", "add_tags": True}, files=files)
        wait_for_jobs(lead.server)
    ask("GET", f"/{made}/jobs/{job['id']}")
    lead.lead.post(
        re.findall(r'action="([^"]*/revoke/)"', lead.lead.get("/account/tokens/").text)[0]
    )
