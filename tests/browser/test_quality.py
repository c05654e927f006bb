"""A lead's and a newcomer's work on the quality pages, by keyboard."""

import re
import struct

import pytest
from playwright.sync_api import expect

from benchmarks.visitor import Visitor, sentences_on, tag_keys_on
from tests.browser.actions import codes, forms, saved, tag_sentence
from tests.texts import KHMER, PERSIAN, pairs, tagged, untagged

TABLET = {"width": 768, "height": 1024}


def truth_of(lines):
    return {tuple(f for f, _ in pairs(line)): [tag for _, tag in pairs(line)] for line in lines}


def work_through(visitor, project, truth):
    """Tag every portion that is dealt to this person."""
    while "/portions/" in (page := visitor.post(f"{project}continue/")).url.path:
        keys = tag_keys_on(page.text)
        for words in sentences_on(page.text).values():
            tags = truth[tuple(word.form for word in words)]
            visitor.confirm(project, words, [keys[tag] for tag in tags])


def test_two_people_differ_and_the_lead_decides_by_keyboard(lead, server, open_page, look):
    project = lead.create_project(name="Twice", language="fa", tagset="universal", seed_size=20)
    page = open_page(lead)
    page.goto(f"{project}settings/")
    page.fill("[name=double_percent]", "100")
    page.press("[name=double_percent]", "Enter")
    page.wait_for_selector("[role=alert]")
    lead.upload(project, "gold.txt", tagged(PERSIAN[:4]).encode(), "gold")
    lead.upload(project, "text.txt", untagged(PERSIAN[4:]).encode(), "text")
    invited = lead.post(f"{project}invitations/", data={"role": 2})
    colleague = Visitor(server.address)
    colleague.sign_up(re.findall(r"/join/[\w-]+/", invited.text)[0], "annotator")
    work_through(lead, project, truth_of(PERSIAN))
    slips = [line.replace("/PROPN", "/X").replace("/ADJ", "/ADV") for line in PERSIAN]
    work_through(colleague, project, truth_of(slips))

    while server.query("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"):
        page.wait_for_timeout(100)
    page.goto(f"{project}quality/")
    expect(page.locator("main")).to_contain_text("agree on 89.5% of 19 words")
    look(page, "quality")
    page.click("text=Adjudicate")
    expect(page.locator(".word.current bdi")).to_have_text("iPhone")
    expect(page.locator(".thread").first).to_contain_text(re.compile(r"2\s+X\s+from annotator"))
    assert page.get_attribute(".sentence.active", "dir") == "rtl"
    look(page, "adjudication")
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_contain_text("needs a tag first")
    # Taking a ruling back leaves the word undecided, not on the first person's side.
    for back in ("Control+z", "Delete"):
        page.keyboard.press("2")
        page.locator(".word.disputed").first.click()
        page.keyboard.press(back)
        saved(page)
        expect(page.locator(".word.current")).to_have_attribute("data-state", "blank")
    expect(page.locator("#waiting")).to_have_text("2")
    page.keyboard.press("1")
    expect(page.locator(".thread").first).to_contain_text("Decided: PROPN", use_inner_text=True)
    expect(page.locator("#waiting")).to_have_text("1")
    expect(page.locator(".word.current")).to_have_attribute("data-state", "blank")
    page.click(".thread.current button:has-text('ADV')")
    expect(page.get_by_text("That is all on this page")).to_be_in_viewport()
    look(page, "adjudicated")
    page.set_viewport_size(TABLET)
    look(page, "adjudicated-tablet")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("No disagreement is waiting")
    gold = server.command("export", project.split("/")[2], "--format", "inline").stdout
    assert gold.splitlines()[4:] == [*PERSIAN[4:7], slips[7]]

    for path in ("quality/agreement/", f"quality/people/{colleague.user}/", "rounds/", "rounds/1/"):
        page.goto(project + path)
        look(page, path.replace("/", "-"))
        assert page.eval_on_selector("main", "main => main.scrollWidth <= main.clientWidth")

    page.goto(f"{project}rounds/")
    with page.expect_download() as download:
        page.get_by_role("link", name="PNG").first.click()
    assert struct.unpack(">4s12xII", download.value.path().read_bytes()[:24]) == (
        b"\x89PNG",
        2250,
        870,
    )
    page.evaluate("window.print = () => {}")
    page.get_by_role("link", name="PDF").first.click()
    page.wait_for_selector("html > img", state="attached")
    printed = page.pdf(prefer_css_page_size=True)
    ((width, height),) = re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", printed)
    assert (int(width), int(height)) == pytest.approx((750 * 0.75, 290 * 0.75), abs=2)
    assert b"/Font" in printed


def test_a_lead_fixes_one_finding_and_dismisses_another_then_practises(lead, open_page, look):
    project = lead.create_project(name="Gold", language="km", tagset="universal")
    slips = [KHMER[0].replace("/VERB", "/ADJ"), KHMER[3].replace("/VERB", "/ADP")]
    lead.upload(project, "gold.txt", tagged([KHMER[0], KHMER[3]] * 9 + slips).encode(), "gold")
    page = open_page(lead)
    page.goto(f"{project}quality/")
    page.click("text=Look for errors")
    page.click("a:text('Review')")
    expect(page.locator("#grid .word.doubtful")).to_have_count(2)
    page.wait_for_selector(".word.current")
    look(page, "errors")
    page.keyboard.press("2")
    assert codes(page)[1] == "VERB"
    page.keyboard.press("Control+z")
    saved(page)
    expect(page.locator("#grid .word.doubtful[data-state=suggested]")).to_have_count(2)
    for key in ("2", "Enter", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("main")).to_contain_text("No word is waiting")

    page.goto(f"{project}quality/")
    page.click("text=Make a practice portion")
    page.click("a:text('Practise')")
    page.wait_for_selector(".word.current")
    assert codes(page) == [""] * 4
    look(page, "practice")
    tag_sentence(page, {tuple(forms(page)): ["X", "X", "NOUN", "PUNCT"]})
    expect(page.locator("h1")).to_have_text("2 of 4 right")
    expect(page.locator("#mistakes tbody tr")).to_have_count(2)
    look(page, "feedback")
    page.keyboard.press("Enter")
    expect(page.locator("#grid h1")).to_contain_text("Sentence 2 of")
