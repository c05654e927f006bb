"""Everything that stores a file, on a storage that has no paths."""

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator import environment
from annotator.backups.deleting import purge
from annotator.backups.tasks import backup_jobs
from annotator.projects.models import Project
from tests.backups.contents import contents
from tests.team import client_of, work
from tests.texts import FILIPINO, tagged
from tests.transfer.test_preview import Preview


@pytest.mark.django_db(transaction=True)
def test_nothing_needs_a_stored_file_to_be_on_this_disk(settings, tmp_path, team):
    storage = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = settings.STORAGES | {"default": storage}
    settings.MEDIA_ROOT = tmp_path / "files"
    lead = client_of(team.lead.user)
    team.finish_round(team.open_first_round())
    work()
    assert lead.get(f"{team.url}taggers/model/").getvalue()

    Preview(team, "gold", {"more.txt": tagged(FILIPINO[40:45])}).press("import")
    team.load("´eTApSar.", gold=False, font="limon")
    original = f"{team.url}documents/{team.project.documents.latest('pk').pk}/original/"
    assert lead.get(original).getvalue() == "´eTApSar.".encode()
    lead.post(f"{team.url}export/", {"format": "inline"})
    exported = lead.get(team.project.exports.get().get_absolute_url()).getvalue()
    assert exported.decode().endswith(tagged(FILIPINO[40:45]))

    lead.post(f"{team.url}backup/make/")
    work()
    backup = lead.get(f"{team.url}backup/{backup_jobs(team.project).get().pk}/").getvalue()
    lead.post("/restore/", {"file": SimpleUploadedFile("backup.zip", backup)})
    work()
    assert contents(Project.objects.get(name="Corpus (restored)")) == contents(team.project)
    purge(team.project)
    assert str(team.project.pk) not in default_storage.listdir("projects")[0]
    assert not settings.MEDIA_ROOT.exists()


def test_a_bucket_never_replaces_a_file(monkeypatch):
    monkeypatch.setenv("TAGLOOP_STORAGE", "s3://corpora/tagloop/")
    monkeypatch.setattr(environment, "find_spec", bool)
    expected = {"bucket_name": "corpora", "location": "tagloop", "file_overwrite": False}
    assert expected.items() <= environment.storage()["OPTIONS"].items()
