from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Tally
from annotator.transfer import uploads
from tests.team import Team, client_of, work
from tests.transfer.test_importing import CONLLU


class Preview:
    def __init__(self, team, kind, files=None, pasted=""):
        self.kind, self.client = kind, client_of(team.lead.user)
        sent = [SimpleUploadedFile(name, text.encode()) for name, text in (files or {}).items()]
        form = {"kind": kind, "files": sent, "pasted": pasted}
        self.page = self.client.post(f"{team.url}import/", form, follow=True)
        self.address = self.page.request["PATH_INFO"]

    def press(self, button, **fields):
        self.page = self.client.post(
            self.address, {"kind": self.kind, button: "", **fields}, follow=True
        )
        work()
        return self.page.text


def test_pasted_text_is_shown_cut_and_imported_once_when_accepted(team):
    preview = Preview(team, "text", pasted="Dumating si Gng. Reyes kahapon. Umulan.")
    first = [[form for form, _ in words] for words in preview.page.context["found"].first]
    assert first == [["Dumating", "si", "Gng.", "Reyes", "kahapon", "."], ["Umulan", "."]]
    assert Tally.of(team.project).words == 0
    preview.press("import", **{"details-title": "Rain"})
    preview.press("import")
    assert (team.project.documents.get().title, Tally.of(team.project).words) == ("Rain", 8)


def test_nothing_chosen_is_said(team):
    assert "Choose a file, or paste" in Preview(team, "text", pasted=" ").page.text


def test_a_header_with_a_mark_is_recognised_and_a_persian_one_is_mapped(db):
    team = Team(language="fa")
    Preview(team, "gold", {"a.csv": "\N{BOM}Token,POS\nاو,PRON\n"}).press("import")
    preview = Preview(team, "gold", {"b.csv": "واژه,برچسب\nمن,PRON\nرفتم,VERB\n"})
    assert "not clear which columns" in preview.page.text
    columns = {"word": 1, "tag": 2, "header_row": 1}
    # Other options give another preview, whichever button is pressed.
    assert "How it begins" in preview.press("import", **columns)
    assert team.gold_words == 1
    preview.press("import", **columns)
    assert team.export() == "او/PRON\nمن/PRON رفتم/VERB\n"


def test_each_unknown_tag_needs_a_decision(team):
    preview = Preview(team, "gold", {"a.txt": "a/N b/V\nc/N d/Q\n"})
    assert "Choose what to do with the unknown tags" in preview.press("import", **{"way-V": "add"})
    assert "no such tag" in preview.press("import", others="add", **{"target-N": "NUON"})
    preview.press("import", others="untagged", **{"target-N": "NOUN", "way-V": "add"})
    assert (team.export(), team.gold_words) == ("a/NOUN b/V\n", 3)


def test_a_tag_in_another_case_is_offered_its_match_and_details_outlast_an_update(team):
    preview = Preview(team, "gold", {"a.txt": "a/noun b/VERB\n"})
    page = preview.press("update", format="inline", **{"details-genre": "folk tale"})
    assert 'name="target-noun" value="NOUN"' in page
    assert 'value="folk tale"' in page


def test_a_fault_gives_file_line_cause_and_remedy_and_nothing_is_imported(team):
    files = {"a.conllu": CONLLU, "b.conllu": CONLLU.replace("ako\tPRON", "ako PRON"), "c": "a/X"}
    preview = Preview(team, "gold", files)
    assert (
        "b.conllu, line 5: 9 columns, expected 10. A space may have replaced a tab."
        " Nothing was imported."
    ) in preview.press("import")
    stored = [name for name, _ in team.project.drafts.get().uploads]
    preview.press("discard")
    assert not any(map(default_storage.exists, stored))
    assert not team.project.documents.exists()


def test_an_empty_tag_set_takes_the_tags_with_no_questions(db):
    team = Team(tagset="")
    preview = Preview(team, "gold", {"a.txt": "a/N b/V\n"})
    assert "These become the project" in preview.page.text
    assert "As for the others" not in preview.page.text
    preview.press("import")
    assert team.export() == "a/N b/V\n"


def test_a_file_in_another_script_is_pointed_out(db):
    files = {"km": "ខ្ញុំ ទៅ", "si": "මම යනවා", "digits": "12 34", "limon": "xJMú eTA"}
    assert Preview(Team(language="km"), "text", files).page.context["notices"] == [
        "si is not in the script of this project's language, Khmer."
        " Check that it is the right file, and the right project.",
        "limon is not in the script of this project's language, Khmer."
        " If it was typed in a legacy font, name the font. Otherwise, check the file.",
    ]
    # With no profile, the first import is what tells the script.
    assert not Preview(Team(language="pi", slug="pali"), "text", files).page.context["notices"]


def test_a_repeat_needs_a_decision(team):
    team.load("ako/PRON\n", gold=True)
    preview = Preview(team, "gold", {"copy": "ako/PRON\n", "new": "oo/INTJ\n"})
    assert "Here already, as <bdi>file.txt" in preview.press("import")
    preview.press("import", repeats="skip")
    assert team.export() == "ako/PRON\noo/INTJ\n"


def test_a_large_file_is_read_in_the_background(team, monkeypatch):
    monkeypatch.setattr(uploads, "READ_AT_ONCE_BYTES", 3)
    preview = Preview(team, "gold", {"a.conllu": CONLLU})
    assert "<progress" in preview.page.text
    work()
    assert preview.client.get(preview.address).context["found"].words == 4
