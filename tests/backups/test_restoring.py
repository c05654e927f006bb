import io
import zipfile

import pytest
from django.core.files.storage import default_storage
from hypothesis import given
from hypothesis import strategies as st

from annotator.accounts.first_account import first_account_path
from annotator.accounts.models import User
from annotator.backups import archive, tasks, writing
from annotator.backups.deleting import purge
from annotator.backups.renumbering import Renumbering
from annotator.backups.restoring import add_projects
from annotator.backups.shapes import renumber
from annotator.backups.tables import SITE_BOUND, columns, project_tables, rows_of
from annotator.backups.writing import back_up_site
from annotator.errors import Refusal
from annotator.formats.archives import zipped
from annotator.jobs.models import Job
from annotator.projects.models import Project, Role
from annotator.tagsets.adding import compound_tag
from annotator.tagsets.models import TagSet
from annotator.tagsets.tree import TagTree
from annotator.workflow.undo import undo
from taggers.catalog import DEFAULT
from taggers.modelfile import load_segmenter
from tests.backups.contents import backup_of, check_action_details, contents, restore, rewritten
from tests.retagging.lead import change
from tests.team import Team, client_of, make_user, work
from tests.texts import KHMER, tagged


@pytest.fixture
def worked(team):
    """With a closed round, an open one, a compound tag, a conflict and an undo."""
    team.finish_round(team.open_first_round())
    work()
    TagSet.objects.update(separator="+")
    compound_tag(team.project, TagTree.of(team.project), [int(team.key(c)) for c in ("ADP", "DET")])
    word = team.words(1)[0]
    write, _saved = team.send(team.annotator, team.edit(word, "X"))
    team.send(team.other, team.edit(word, "SYM"))
    undo(team.lead, team.project.actions.get(key=write.id))
    work()
    return team


def test_a_project_restored_beside_itself_is_the_same_under_new_ids(worked):
    before = contents(worked.project)
    (copy,) = restore(backup_of(worked.project), worked.lead.user)
    assert (copy.slug, copy.name) == ("corpus-2", "Corpus (restored)")
    assert contents(copy) == before == contents(worked.project)
    for table in set(project_tables()) - {*SITE_BOUND}:
        added = table.__name__ == "Action"
        assert rows_of(table, copy.pk).count() == rows_of(table, worked.project.pk).count() + added
    (token,) = copy.actions.get(kind="tag", details__has_key="conflicts").details["conflicts"]
    assert copy.word_types.filter(tokens=token).exists()
    check_action_details()


def test_progress_rises_to_the_end(worked):
    file, saving, restoring = io.BytesIO(), [], []
    writing.back_up_project(worked.project, file, saving.append)
    with archive.open_backup(file) as backup:
        add_projects(backup, worked.lead.user, restoring.append)
    for shares in (saving, restoring):
        assert (shares, shares[-1]) == (sorted(set(shares)), 1)


def test_work_goes_on_in_a_restored_project(worked):
    (worked.project,) = restore(backup_of(worked.project), worked.lead.user)
    worked.annotator = worked.project.members.get(user=worked.lead.user)
    work()
    worked.finish_round(worked.project.rounds.get(number=2))
    work()
    assert worked.project.rounds.get(number=3).state == "open"


def test_a_restored_model_keeps_its_segmenter(db):
    team = Team(language="km", seed_size=20)
    team.load(tagged(KHMER[:6]), gold=True)
    team.load("ខ្ញុំទៅផ្សារ។ គាត់ទិញត្រី។", gold=False)
    work()
    (copy,) = restore(backup_of(team.project), team.lead.user)
    for project in (team.project, copy):
        with project.rounds.get(number=1).model.open("rb") as file:
            assert load_segmenter(file)


def test_changes_made_before_the_backup_can_be_undone_after_it(db):
    team = Team(tagset="")
    team.load("dog/NN dogs/NNS\n", gold=True)
    team.load("ran/VB\n", gold=True, add_tags=True)
    change(team, "merge", "NNS", into="NN")
    form = {"format": "inline", "release": "", "name": "1.0", "licence": "CC0"}
    client_of(team.lead.user).post(f"{team.url}export/", form)
    work()
    original = team.project
    (team.project,) = restore(backup_of(original), team.lead.user)
    lead = team.project.members.get(user=team.lead.user)
    for kind in ("tag set", "import"):
        undo(lead, team.project.actions.filter(kind=kind).latest("pk"))
    assert team.export() == "dog/NN dogs/NNS\n"
    assert contents(original)["gold"] == b"dog/NN dogs/NN\nran/VB\n"
    with team.project.exports.get().file as copied, original.exports.get().file as released:
        assert copied.read() == released.read()


def test_a_column_that_is_newer_than_the_backup_takes_its_default(team, monkeypatch):
    newer = {"colour", "examples", "pooled"}
    team.open_first_round()
    monkeypatch.setattr(
        writing,
        "columns",
        lambda table: {n: c for n, c in columns(table).items() if n not in newer},
    )
    (copy,) = restore(backup_of(team.project), team.lead.user)
    assert [(tag.colour, tag.examples) for tag in copy.tags.all()] == [("", [])] * 17


def test_the_first_account_takes_up_a_project_that_was_restored_before_it(team, client):
    team.load("Kumain/VERB siya/PRON\n", gold=True)
    data = backup_of(team.project)
    purge(team.project)
    User.objects.all().delete()
    (copy,) = restore(data, None)
    password = dict.fromkeys(("password1", "password2"), "a long test password")
    client.post(first_account_path(), {"username": "Corpus Lead", **password})
    assert client.get(f"{copy.get_absolute_url()}people/").status_code == 200
    assert copy.actions.get(kind="import").user.is_owner


def test_a_round_that_was_being_prepared_is_prepared_again(team):
    team.finish_round(team.open_first_round())
    (copy,) = restore(backup_of(team.project), team.lead.user)
    work()
    assert copy.rounds.get(number=2).state == "open"


def test_a_backup_gives_no_hold_on_any_account(team):
    team.lead.user.set_password("a long test password")
    team.lead.user.save()
    team.project.invitations.create(role=Role.LEAD)
    with zipfile.ZipFile(io.BytesIO(backup_of(team.project))) as own:
        assert team.lead.user.password.encode() not in b"".join(map(own.read, own.namelist()))
    whole = io.BytesIO()
    back_up_site(whole)
    data = rewritten(whole.getvalue(), "accounts.user", lambda row: row.update(is_owner=True))
    uploader, before = make_user("uploader"), list(User.objects.order_by("pk").values())
    (copy,) = restore(data, uploader)
    assert list(User.objects.order_by("pk").values()[: len(before)]) == before
    others = User.objects.filter(memberships__project=copy).exclude(pk=uploader.pk)
    assert "corpus lead (2)" in [person.username for person in others]
    assert not any(p.has_usable_password() or p.is_owner or p.pk <= uploader.pk for p in others)
    assert not copy.invitations.exists()
    assert client_of(team.lead.user).get(copy.get_absolute_url()).status_code == 404


def test_a_backup_reaches_no_other_projects_files_or_folders(team):
    team.open_first_round()
    theirs = Team(slug="elsewhere").open_first_round().model.name
    data = rewritten(backup_of(team.project), "rounds.round", lambda row: row.update(model=theirs))
    data = rewritten(data, "projects.project", lambda row: row.update(encoder="../private"))
    data = io.BytesIO(rewritten(data, "corpus.document", lambda r: r.update(original="../../out")))
    with zipfile.ZipFile(data, "a") as added:
        added.writestr("files/../../out", "text")
    (copy,) = restore(data.getvalue(), team.lead.user)
    assert not copy.rounds.exclude(model="").exists()
    assert (copy.encoder, copy.tagger) == ("FacebookAI/xlm-roberta-base", DEFAULT)
    stored = copy.documents.first().original.name
    assert stored.startswith(f"projects/{copy.pk}/")
    assert ".." not in stored
    assert default_storage.exists(stored)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("table", "damage"),
    [
        ("tagsets.tag", lambda row: row.update(parent_id=row["id"])),
        ("corpus.token", lambda row: row.update(sentence_id=row["sentence_id"] + 1000)),
        ("corpus.token", lambda row: row.update(position="first")),
        ("corpus.token", lambda row: row.update(position=1 << 70)),
        ("corpus.action", lambda row: row.update(details={"unheard of": [1]})),
        ("projects.project", lambda row: row.update(batch_size=10**9)),
    ],
)
def test_a_damaged_backup_is_refused_and_leaves_nothing(team, table, damage):
    team.load("Kumain/VERB siya/PRON\n", gold=True)
    data, people = rewritten(backup_of(team.project), table, damage), User.objects.count()
    with pytest.raises(Refusal, match="damaged"):
        restore(data, team.lead.user)
    assert (Project.objects.count(), User.objects.count()) == (1, people)


def test_cut_newer_and_oversized_backups_are_refused(team, monkeypatch):
    data = backup_of(team.project)
    with pytest.raises(Refusal, match="only a part of one"):
        restore(data[:-40], team.lead.user)
    monkeypatch.setattr(tasks, "UNPACKED_BYTES", 100)
    with pytest.raises(Refusal, match="too large"):
        tasks.queue_restore(team.lead.user, io.BytesIO(data))
    monkeypatch.setattr(archive, "BATCH_BYTES", 10)
    monkeypatch.setattr(archive, "ROW_BYTES", 10)
    with pytest.raises(Refusal, match="damaged") as refused:
        restore(data, team.lead.user)
    assert "too long" in str(refused.value.__cause__)
    monkeypatch.setattr(archive, "VERSION", 0)
    with pytest.raises(Refusal, match="newer Tagloop"):
        restore(data, team.lead.user)


@pytest.mark.parametrize("data", [b"text", b"".join(zipped([("a.txt", [b"text"])]))])
def test_another_kind_of_file_is_refused_in_plain_words(team, data):
    page = client_of(team.lead.user).post("/restore/", {"file": io.BytesIO(data)})
    (message,) = page.context["form"].errors["file"]
    assert message.startswith("This file is not a Tagloop backup")
    assert "manifest" not in message
    assert "zip file" not in message


def test_a_lead_downloads_and_restores_through_the_pages(team):
    team.open_first_round()
    client = client_of(team.lead.user)
    client.post(f"{team.url}backup/make/")
    work()
    link = f"{team.url}backup/{Job.objects.get().pk}/"
    assert link in client.get(f"{team.url}backup/").text
    file = io.BytesIO(client.get(link).getvalue())
    client.post("/restore/", {"file": file})
    work()
    assert "Restored Corpus (restored)." in client.get("/restore/").text
    assert contents(Project.objects.get(slug="corpus-2"))["gold"] == contents(team.project)["gold"]
    assert "not a Tagloop backup" in client.post("/restore/", {"file": io.BytesIO(b"text")}).text


@given(st.sets(st.integers(1, 60)), st.integers(0, 61))
def test_renumbering_keeps_order_and_invents_nothing(old, asked):
    old, ids = sorted(old), Renumbering()
    new = range(100, 100 + len(old))
    ids.add(old, new)
    pairs = dict(zip(old, new, strict=True))
    assert renumber([asked], [Project], lambda _, pk: ids.find(pk)) == [pairs.get(asked, 0)]
    assert ids.last_up_to(asked) == max((pairs[pk] for pk in old if pk <= asked), default=0)
