"""The sweep's pages: a lead and two annotators use everything that the site offers."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Any, Self
from uuid import uuid4

from benchmarks.server import Server
from benchmarks.sweep_commands import SLUG
from benchmarks.sweep_table import Timings
from benchmarks.sweep_text import Text
from benchmarks.sweep_visits import VIEWS, follow_links, timed_visitor
from benchmarks.sweep_work import finish_round, wait_for_jobs
from benchmarks.visitor import PASSWORD, Shown, Visitor, sentences_on, tag_keys_on

PROJECT = f"/p/{SLUG}/"
# One word in so many gets a wrong tag, so that there is something to adjudicate.
SLIPS = 97


class Lead:
    def __init__(self, server: Server, text: Text, timings: Timings) -> None:
        self.server, self.text, self.timings = server, text, timings
        self._words = 0

    def __enter__(self) -> Self:
        with self.timings.timing("start-up", "serve, until the first page has come"):
            self.server.start()
            link = self.server.first_account_link()
            Visitor(self.server.address).get(link)
        self.lead = timed_visitor(self.server.address, self.timings)
        self.lead.sign_up(link, "lead")
        return self

    def __exit__(self, *_: object) -> None:
        self.server.kill()

    def work(self) -> None:
        self._import()
        self.annotators = [self._invited(f"annotator {number}") for number in (1, 2)]
        waited = finish_round(self.server, PROJECT, self.annotators, self._answers)
        self.timings.add("job", "from finishing a batch to seeing the next", waited)
        self._use_the_grid()
        self._check_quality()
        self._search()
        self._change_tags()
        self._take_out()
        follow_links(self.lead, PROJECT)
        self._manage_people()

    def tidy_up(self) -> None:
        """What takes the corpus away again."""
        documents = self._ids("corpus_document", f"project_id = {self._project}")
        self.post("documents/change/", do="exclude", documents=documents[:2])
        self.job("withdraw a document", "documents/change/", do="withdraw", documents=documents[0])
        self.job("undo that", f"history/{self._ids('corpus_action', _DOCUMENTS)[-1]}/undo/")
        self.job("withdraw them all", "documents/change/", do="withdraw", documents=documents)
        self.job(
            "undo that for them all", f"history/{self._ids('corpus_action', _DOCUMENTS)[-1]}/undo/"
        )
        self.post("backup/", slug=SLUG)
        self.lead.post(f"/restore/{self._project}/")
        self.lead.post("/sign-out/")
        self.lead.post("/sign-in/", data={"username": "lead", "password": PASSWORD})

    def get(self, path: str, **query: Any) -> str:
        return [self.lead.get(PROJECT + path, **query).text for _ in range(VIEWS)][-1]

    def post(self, path: str, **data: Any) -> str:
        response = self.lead.post(PROJECT + path, data=data)
        if refusal := re.search(r'class="(notice error"|errorlist).*', response.text):
            raise RuntimeError(f"{path}: {refusal[0]}")
        return response.text

    def job(self, name: str, path: str, /, **data: Any) -> str:
        wait_for_jobs(self.server)
        with self.timings.timing("job", name):
            page = self.post(path, **data)
            wait_for_jobs(self.server)
        return page

    def _import(self) -> None:
        self._project = self._ids("projects_project", f"slug = '{SLUG}'")[0]
        sizes = {"seed_size": 1000, "batch_size": min(10_000, self.text.words // 10)}
        others = {"target_size": 10**6, "batch_choice": "order", "name": "Sweep"}
        self.post("settings/", blind_percent=3, double_percent=10, **sizes, **others)
        files = {"files": ("rest.tsv", self.text.rest.read_bytes())}
        with self.timings.timing("job", "preview an import of 30% of the words"):
            sent = self.lead.post(f"{PROJECT}import/", data={"kind": "text"}, files=files)
            wait_for_jobs(self.server)
        preview = sent.url.path.removeprefix(PROJECT)
        self.get(preview)
        self.job("that import, and the first round", preview, kind="text", **{"import": ""})

    def _invited(self, name: str) -> Visitor:
        link = re.findall(r'/join/[^"]+', self.post("invitations/", role=2))[0]
        annotator = timed_visitor(self.server.address, self.timings)
        annotator.sign_up(link, name)
        return annotator

    def _answers(self, number: int, words: Sequence[Shown], keys: Mapping[str, str]) -> list[str]:
        answers = []
        for tag in self.text.sentences[number - 1].tags or ():
            self._words += 1
            slip = self._words % SLIPS == 0 or tag not in keys
            answers.append(keys["Fi" if slip else str(tag)])
        return answers

    def _use_the_grid(self) -> None:
        page = self.post("continue/")
        self.keys = tag_keys_on(page)
        portion = re.findall(r'name="portion" value="(\d+)', page)[0]
        words = max(sentences_on(page).values(), key=len)
        wait_for_jobs(self.server)
        self.get("suggestions/", sentence=re.findall(r'data-sentence="(\d+)', page)[:20])
        for word in words[:5]:
            self.get(f"words/{word.token}/")
            self.get(f"words/{word.token}/alike/", was=word.tag)
            self.get(f"words/{word.token}/letters/")
        word = max(words, key=lambda word: len(word.form))
        split = {"do": "split", "token": word.token, "form": word.form, "cuts": [1]}
        self._write(undoes=self._write(recut=split))
        self._write(edits=[{"token": word.token, "version": 0, "defer": True, "comment": "Why?"}])
        self.get("tags/palette/", version=0)
        self.post(f"portions/{portion}/send-back/", comments="Look again.")
        self.post(f"portions/{portion}/hand-in/")
        self.post(f"portions/{portion}/take-back/")

    def _write(self, path: str = "save/", **write: Any) -> str:
        key = uuid4().hex
        body = {"user": self.lead.user, "writes": [{"id": key, **write}]}
        if refusal := self.lead.post(PROJECT + path, json=body).json()["results"][0].get("refused"):
            raise RuntimeError(refusal)
        return key

    def _check_quality(self) -> None:
        while disputed := sentences_on(self.get("quality/adjudicate/")):
            for words in disputed.values():
                self.lead.confirm(PROJECT, words, [word.tag or self.keys["Nc"] for word in words])
        self.job("find likely errors", "quality/errors/find/")
        words = next(iter(sentences_on(self.get("quality/errors/")).values()))
        self._write("quality/errors/save/", edits=_confirming(words))
        self.post("quality/practice/add/")
        words = next(iter(sentences_on(self.get("quality/practice/")).values()))
        self._write("quality/practice/save/", edits=_confirming(words, self.keys["Fi"]))
        self.post(f"quality/practice/{self._ids('quality_exercise')[0]}/")
        for _ in range(VIEWS):
            self.post("taggers/", text=" ".join(self.text.sentences[0].forms))
        self.job("compare the taggers", "taggers/compare/")
        self.post("taggers/choose/", tagger="crf")

    def _search(self) -> None:
        noun = self.keys["Nc"]
        for query in (
            {"form": "agus"},
            {"form": "adh", "match": "contains"},
            {"form": "agus", "sort": "before"},
            {"tag": noun, "before": "an"},
            {"tag": noun, "after_tag": self.keys["Fe"]},
            {"form": "agus", "status": "unchecked"},
        ):
            self.get("search/", **query)
        self.post("search/lines/?form=agus")
        self.post("search/preview/?form=agus", to=noun)
        self.get("lexicon/", form="adh", match="contains")

    def _change_tags(self) -> None:
        noun, preposition = self.keys["Nc"], self.keys["Sp"]
        self._change("add", "", code="NEW")
        self._change("merge", noun, into=self.keys["Nn"])
        self.post(f"tags/undo/{self._ids('corpus_action', _TAG_SET)[-1]}/")
        self._change("split", preposition, tags="Sp1 one\nSp2 two")
        page = self.get(f"tags/{preposition}/review/")
        sentences = re.findall(r'data-sentence="(\d+)', page)[:20]
        self.get(f"tags/{preposition}/review/suggestions/", sentence=sentences)
        word = re.findall(
            r'"word_type" value="(\d+)', self.get(f"tags/{preposition}/review/words/")
        )
        decision = {"word_type": word[0], "finer": "Sp1", "write": uuid4().hex}
        self.post(f"tags/{preposition}/review/decide/", **decision)

    def _change(self, kind: str, tag: str, **fields: str) -> None:
        path = f"tags/change/{kind}/?tag={tag}"
        wait_for_jobs(self.server)
        if seen := re.search(r'name="seen" value="([^"]+)', self.post(path, **fields)):
            self.post(path, seen=html.unescape(seen[1]), **fields)

    def _take_out(self) -> None:
        for format in ("vertical", "conllu", "xlsx"):
            self.job(f"export {format}", "export/", format=format)
        self.job(
            "make a release",
            "export/",
            format="conllu",
            release="",
            name="1.0",
            licence="CC BY 4.0",
        )
        self.lead.http.get(f"{PROJECT}export/download/?format=tsv", headers={"Accept": "text/html"})
        self.job("back the project up", "backup/make/")
        saved = re.findall(r'href="([^"]*/backup/\d+/)"', self.get("backup/"))[0]
        files = {"file": ("backup.zip", self.lead.get(saved).content)}
        with self.timings.timing("job", "restore the project"):
            self.lead.post("/restore/", files=files)
            wait_for_jobs(self.server)
        job = self._ids("jobs_job", f"project_id = {self._project}")[0]
        self.post(f"jobs/{job}/rerun/")
        self.post(f"jobs/{job}/dismiss/")
        self.post("documents/fields/", name="Dialect")
        self.lead.create_project(name="New", language="km", tagset="khmer-pan")
        self.lead.post("/demo/")
        wait_for_jobs(self.server)

    def _manage_people(self) -> None:
        member = self._ids("projects_member", f"user_id = {self.annotators[1].user}")[0]
        link = re.findall(r'/reset/[^"]+', self.post(f"people/{member}/password/"))[0]
        self.annotators[1].get(link)
        self.post(f"invitations/{self._ids('projects_invitation')[-1]}/withdraw/")
        self.post(f"people/{member}/", role=1)
        self.lead.get("/health/")
        self.job("start another round", "rounds/start/")
        self.job("close a round early", "rounds/2/close/")

    def _ids(self, table: str, condition: str = "true") -> list[int]:
        rows = self.server.query(f"SELECT id FROM {table} WHERE {condition} ORDER BY id")
        return [pk for (pk,) in rows]


_TAG_SET, _DOCUMENTS = "kind = 'tag set'", "kind = 'documents'"


def _confirming(words: Sequence[Shown], tag: str = "") -> list[dict[str, object]]:
    return [
        {"token": w.token, "version": w.version, "tag": tag or w.tag} for w in words if tag or w.tag
    ]
