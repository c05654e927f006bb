import re

from playwright.sync_api import expect

from annotator.formats.tagsets import builtin_tagsets
from annotator.workflow.forms import FROM_FILE
from tests.browser.test_whole_loop import preview
from tests.formats.test_sentence_columns import HEADINGS, ROWS
from tests.formats.test_tables import workbook
from tests.texts import KHMER, PERSIAN, pairs, tagged


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def look_at_both_sizes(page, look, name):
    for width, height in (768, 1024), (1366, 768):
        page.set_viewport_size({"width": width, "height": height})
        look(page, f"{name}-{width}")


def test_a_persian_table_is_mapped_imported_and_released(lead, open_page, look):
    project = lead.create_project(name="Persian", language="fa", tagset="universal")
    page = open_page(lead)
    page.goto(project)
    rows = [f"{tag.replace('NOUN', 'N')};{form}" for line in PERSIAN for form, tag in pairs(line)]
    preview(page, "داستان.csv", tagged(["پیکره", "برچسب;واژه", *rows]), "gold")
    expect(page.locator(".failed")).to_contain_text("not clear which columns")
    look(page, "preview-columns")
    page.get_by_label("Words or sentences").select_option("2")
    page.get_by_label("Tags", exact=True).select_option("1")
    page.get_by_label("Headings").select_option("2")
    press(page, "Update the preview")
    expect(page.locator("#first .word").first).to_have_text("منPRON")
    page.get_by_label("Tag to use for N", exact=True).fill("NOUN")
    page.get_by_text("Title, source, licence").click()
    page.get_by_label("Licence").fill("CC BY 4.0")
    look(page, "preview-tags")
    press(page, "Import")
    expect(page.get_by_text(f"Imported {len(rows)} words of gold")).to_be_visible()

    page.goto(f"{project}export/")
    page.check("[value=inline]")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_text("utf-8") == tagged(PERSIAN)
    page.get_by_label("Train/dev/test").fill("98/1/1")
    page.get_by_text("Keep it as a release").click()
    page.get_by_label("Release name").fill("1.0")
    page.get_by_label("Licence of the release").fill("CC BY 4.0")
    with page.expect_download() as download:
        press(page, "Make the release")
    assert download.value.suggested_filename == "persian-1.0.zip"
    expect(page.locator("#made")).to_contain_text("The part “dev” is empty")
    for summary in page.locator("main summary").all():
        summary.click()
    look(page, "export-made")


def test_khmer_is_pasted_described_withdrawn_and_restored(lead, open_page, look):
    project = lead.create_project(name="Khmer", language="km", tagset="universal")
    lead.upload(project, "រឿង.txt", tagged(KHMER[:4]).encode(), "gold")
    page = open_page(lead, color_scheme="dark")
    page.goto(f"{project}import/")
    page.get_by_label("Or paste text").fill(
        "".join(f for line in KHMER[4:] for f, _ in pairs(line))
    )
    page.check("[value=text]")
    look(page, "import")
    press(page, "Preview")
    expect(page.locator("#first .word").first).to_have_text("គ្រូ")
    look(page, "preview-pasted")
    press(page, "Import")
    expect(page.get_by_text("words of text from Pasted text")).to_be_visible()

    page.goto(f"{project}documents/")
    page.get_by_label("Name of the new field").fill("គ្រាមភាសា")
    press(page, "Add a field")
    press(page, "Move Pasted text up")
    expect(page.locator("#documents tbody tr").first).to_contain_text("Pasted text")
    page.get_by_role("checkbox", name="រឿង.txt").check()
    page.get_by_text("Set their details").click()
    page.locator("#documents").get_by_label("គ្រាមភាសា").fill("សៀមរាប")
    page.keyboard.press("Enter")
    expect(page.locator("#documents tbody tr").last).to_contain_text("សៀមរាប")
    look(page, "documents")
    page.get_by_role("checkbox", name="រឿង.txt").check()
    press(page, "Withdraw")
    page.get_by_role("link", name="Withdrawn").click()
    page.get_by_label(re.compile("or with all 1")).check()
    press(page, "Restore")
    expect(page.get_by_text("Restored “រឿង.txt”.")).to_be_visible()


def test_a_paste_too_large_for_a_field_is_sent_and_read_in_the_background(lead, open_page):
    project = lead.create_project(name="Long", language="km", tagset="universal")
    page = open_page(lead)
    page.goto(f"{project}import/")
    page.check("[value=gold]")
    # Hidden, since laying so much text out is slow.
    page.locator("textarea").evaluate(
        "box => { box.hidden = true; box.value = ('ក'.repeat(999) + '/NOUN\\n').repeat(900); }"
    )
    press(page, "Preview")
    expect(page.locator("#files")).to_contain_text("Pasted text")


def test_a_newcomers_files_are_explained(lead, open_page, look):
    project = lead.create_project(name="Newcomer", language="fil", tagset=FROM_FILE)
    page = open_page(lead)

    def send(name, data, kind):
        page.goto(f"{project}import/")
        page.set_input_files("[name=files]", {"name": name, "mimeType": "", "buffer": data})
        page.check(f"[value={kind}]")
        press(page, "Preview")

    def see(name, text):
        expect(page.locator("main")).to_contain_text(text)
        look_at_both_sizes(page, look, name)

    send("news.pdf", b"%PDF-1.4\n\xff\xfe", "text")
    see("preview-pdf", "cannot read a PDF")
    send("news.xlsx", workbook(Data=[HEADINGS, *ROWS]), "text")
    expect(page.locator("#first .word").first).to_have_text("Dumating")
    see("preview-sentences", "column 2, under “Pangungusap”")
    send("gold.txt", tagged(PERSIAN).replace("NOUN", "N").encode(), "gold")
    expect(page.locator("#first-tags")).to_contain_text("VERB")
    see("preview-first-tags", "not in the script")
    press(page, "Import")
    expect(page.get_by_text("words of gold from gold.txt")).to_be_visible()
    page.goto(f"{project}export/")
    page.get_by_label("Tags", exact=True).select_option("universal")
    press(page, "Download")
    see("export-unmapped", "These tags have no universal tag")
    page.locator("#unmapped").get_by_role("link", name="N", exact=True).click()
    expect(page.get_by_label("Universal tag")).to_be_visible()


def test_the_export_form_counts_words_that_wait_for_a_finer_tag(lead, open_page, look):
    project = lead.create_project(name="Levels", language="fil", tagset="filipino-mgnn")
    top = next(tag.parent for tag in builtin_tagsets()["filipino-mgnn"].tags if tag.code == "NNC")
    lead.upload(project, "a.txt", f"bata/NNC aso/{top}\n".encode(), "gold")
    page = open_page(lead)
    page.goto(f"{project}export/")
    expect(page.locator("#field-level")).to_contain_text("1 word still waits")
    page.get_by_label("Tags", exact=True).select_option("2")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == "levels-level-2.vert"
    expect(page.locator("#made")).to_contain_text("1 word still waits")
    look_at_both_sizes(page, look, "export-level")
    page.goto(f"{project}export/")
    expect(page.locator("#latest")).to_contain_text("levels-level-2.vert")
    look(page, "export-latest")
