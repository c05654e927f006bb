"""What a release's zip holds: the corpus, its tag set, its documents, a README and checksums."""

import hashlib
from collections.abc import Iterable, Iterator

from django.template.loader import render_to_string

from annotator.accounts.models import User
from annotator.corpus.models import Document
from annotator.formats import sheets
from annotator.formats.archives import NamedFile
from annotator.formats.tagset_files import write_tagset
from annotator.formats.writing import WRITERS
from annotator.tagsets.copying import tagset_record
from annotator.transfer.documents import details_of
from annotator.transfer.exporting import Exporter
from annotator.transfer.models import Export


def release_files(release: Export, exporter: Exporter) -> Iterator[NamedFile]:
    sums = []

    def summed(name: str, content: Iterable[bytes]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in content:
            digest.update(chunk)
            yield chunk
        sums.append(f"{digest.hexdigest()}  {name}\n")

    for name, content in _contents(release, exporter):
        yield name, summed(name, content)
    yield "SHA256SUMS", ["".join(sums).encode()]


def _contents(release: Export, exporter: Exporter) -> Iterator[NamedFile]:
    names = []
    for name, content in exporter.files():
        names.append(name)
        yield name, content
    project = release.project
    tagset = tagset_record(project)
    yield "tagset.json", [write_tagset(tagset, "json")]
    words = exporter.words_by_document
    documents = [d for d in project.documents.order_by("position") if d.pk in words]
    yield "documents.csv", map(str.encode, sheets.write_text(_table(documents, exporter), ","))
    taggers = project.actions.filter(kind="tag").values("user")
    context = {
        "release": release,
        "project": project,
        "format": WRITERS[release.format].label,
        "tagset": tagset,
        "choices": exporter.choices,
        "parts": [
            (name, exporter.sentences[part], exporter.words[part])
            for name, part in zip(names, exporter.parts, strict=True)
        ],
        "words": exporter.words.total(),
        "documents": len(documents),
        "codes": [
            (code.replace("|", r"\|"), n)
            for code, n in exporter.words_by_code.most_common()
            if code
        ],
        "sources": sorted({(d.source, d.licence) for d in documents if d.source or d.licence}),
        "unlicensed": sum(not document.licence for document in documents),
        "imported_gold": any(document.came_as_gold for document in documents),
        "annotators": User.objects.filter(pk__in=taggers).order_by("username"),
    }
    yield "README.md", [render_to_string("transfer/release_readme.md", context).encode()]


def _table(documents: list[Document], exporter: Exporter) -> Iterator[list[str]]:
    yield [*details_of(documents[0]), "words"]
    for document in documents:
        yield [*details_of(document).values(), str(exporter.words_by_document[document.pk])]
