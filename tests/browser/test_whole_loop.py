"""From the first visit to the export, in Chromium."""

import re

from playwright.sync_api import expect

from benchmarks.visitor import PASSWORD
from tests.browser.actions import codes, forms, saved, tag_sentence, type_tag
from tests.texts import KHMER, pairs, tagged, untagged

TRUTH = dict(tuple(zip(*pairs(line), strict=True)) for line in KHMER)


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.keyboard.press("Enter")


def preview(page, name, text, kind):
    page.get_by_role("navigation").get_by_role("link", name="Import").click()
    page.set_input_files("[type=file]", {"name": name, "mimeType": "", "buffer": text.encode()})
    page.check(f"[value={kind}]")
    page.get_by_role("button", name="Preview").click()


def upload(page, name, text, kind):
    preview(page, name, text, kind)
    page.get_by_role("button", name="Import").click()


def tag_through(page, last):
    """Work on, from portion to portion, until that sentence is confirmed."""
    number = 0
    while number < last:
        number = int(page.text_content(".active:not(.finished) .sentence-number"))
        tag_sentence(page, TRUTH)
    saved(page)


def test_the_whole_loop(server, open_page, look):
    lead, annotator = open_page(), open_page()
    lead.goto("/")
    look(lead, "no-accounts")
    sign_up(lead, server.first_account_link(), "lead")
    expect(lead.get_by_role("button", name="Try a demo project")).to_be_visible()
    look(lead, "home-empty")

    lead.get_by_role("link", name="New project").click()
    lead.get_by_label("Name").fill("Village stories")
    lead.get_by_label("Language").select_option("km")
    expect(lead.get_by_label("Tag set")).to_have_value(re.compile("khmer"))
    lead.get_by_label("Tag set").select_option("universal")
    lead.get_by_label("Seed size").fill("20")
    lead.get_by_label("Batch size").fill("20")
    look(lead, "new-project")
    expect(lead.get_by_label("pretrained encoder")).to_be_checked()
    lead.get_by_label("pretrained encoder").uncheck()
    lead.get_by_role("button", name="Create project").click()
    project = lead.url
    look(lead, "project-empty")

    lead.get_by_role("link", name="People").click()
    lead.get_by_role("button", name="Make a link").click()
    sign_up(annotator, lead.get_by_label("Invitation link").input_value(), "annotator")
    expect(annotator.get_by_role("heading", level=1)).to_contain_text("Village stories")
    lead.reload()
    look(lead, "people")

    preview(lead, "bad.txt", tagged([KHMER[0], KHMER[1].replace("/VERB", "")]), "gold")
    expect(lead.locator(".failed")).to_contain_text(
        re.compile("bad.txt, line 2.*Nothing was imported")
    )
    look(lead, "import-failed")
    lead.get_by_role("button", name="Discard").click()
    upload(lead, "gold.txt", tagged(KHMER[:2]), "gold")
    expect(lead.get_by_text("Imported 10 words of gold")).to_be_visible()
    upload(lead, "text.txt", untagged(KHMER[2:]), "text")
    expect(lead.get_by_text("10 of 20 words")).to_be_visible()
    expect(lead.locator("#continue")).to_be_visible()

    # The seed ends with sentence 4, and round 1 opens on the same page.
    annotator.reload()
    annotator.click("#continue")
    annotator.wait_for_selector(".word.current")
    look(annotator, "grid-seed")
    tag_through(annotator, 4)
    expect(annotator.get_by_role("heading", name="Round 1 · portion 1")).to_be_visible()
    expect(annotator.locator(".word.current")).to_have_attribute("data-state", "suggested")

    # One sentence by mouse, and "Continue" comes back to the next.
    sentence = annotator.locator(".sentence.active")
    for index, tag in enumerate(TRUTH[tuple(forms(annotator))][:-1]):
        sentence.locator(".word").nth(index).click()
        annotator.get_by_role("option").filter(has_text=re.compile(f"^{tag}")).first.click()
    sentence.locator(".confirm").click()
    saved(annotator)
    annotator.goto(project)
    annotator.click("#continue")
    expect(annotator.locator(".active .sentence-number")).to_have_text("6")
    tag_through(annotator, 8)
    expect(annotator.get_by_role("heading", name="Round 2 · portion 1")).to_be_visible()

    # A question for the lead, who answers it, takes the portion back and closes the round.
    annotator.keyboard.press("Home")
    annotator.keyboard.press("/")
    annotator.keyboard.type("House or home?")
    annotator.keyboard.press("Enter")
    saved(annotator)
    lead.get_by_role("link", name="Questions", exact=True).click()
    expect(lead.locator(".thread")).to_contain_text("House or home?")
    look(lead, "questions")
    type_tag(lead, "NOUN")
    saved(lead)
    assert codes(lead)[0] == "NOUN"
    lead.goto(project)
    look(lead, "project")
    lead.get_by_role("button", name="Take back").first.click()
    lead.get_by_role("button", name="Close the round early").click()
    expect(lead.get_by_role("heading", name="Round 3")).to_be_visible()

    lead.get_by_role("link", name="Rounds").click()
    first, second = (row.locator("td") for row in lead.locator("#rounds tbody tr").all())
    assert [first.nth(column).inner_text() for column in (0, 1, 3)] == ["43", "21", "22"]
    assert second.nth(3).inner_text() == "1"
    expect(lead.locator("#rounds-work td").last).to_have_text("20 that nobody checked")
    expect(lead.locator("svg.chart").first).to_contain_text("All words")
    look(lead, "rounds")

    lead.get_by_role("link", name="Export").click()
    look(lead, "export")
    files = {}
    for format in ("vertical", "inline", "conllu"):
        lead.check(f"[value={format}]")
        with lead.expect_download() as download:
            lead.get_by_role("button", name="Download").click()
        files[format] = download.value.path().read_text("utf-8")
    assert files["inline"] == tagged(KHMER[:8])
    assert files["vertical"].startswith("ខ្ញុំ\tPRON\n")
    assert "\tផ្សារ\t_\tNOUN\t" in files["conllu"]
    for name in ("Tags", "Import", "Settings", "lead", "Tagloop"):
        if name == "Settings":
            lead.get_by_text("More").click()
        lead.get_by_role("link", name=name, exact=True).first.click()
        look(lead, name.lower())
