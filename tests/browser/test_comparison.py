"""A lead finds the best tagger, makes it the project's, and tries the model."""

from playwright.sync_api import expect

from tests.texts import KHMER, PERSIAN, pairs, untagged


def test_a_lead_compares_the_taggers_and_chooses_one(make_project, open_page, lead, look):
    project = make_project(KHMER * 2, KHMER, language="km")
    page = open_page(lead)
    page.goto(f"{project}taggers/")
    look(page, "taggers-before")
    page.get_by_role("button", name="Compare taggers").click()
    page.fill("#trial textarea", typed := untagged(KHMER[:2]))
    expect(page.locator("#curves tbody tr")).to_have_count(5, timeout=90_000)
    expect(page.locator("#trial textarea")).to_have_value(typed)
    page.get_by_role("button", name="Use Decision tree").click()
    expect(page.locator("#taggers tr", has_text="In use")).to_contain_text("Decision tree")
    page.fill("#trial textarea", "ខ្ញុំទៅផ្សារ។")
    page.get_by_role("button", name="Tag it").click()
    expect(page.locator("#model .word b")).to_have_text([tag for _, tag in pairs(KHMER[0])])
    page.get_by_text("Accuracy by tag").click()
    expect(page.locator("#by-tag tbody tr").first).to_contain_text("NOUN")
    expect(page.locator("svg.chart")).to_contain_text("Words trained on")
    look(page, "taggers-compared")


def test_persian_is_tried_from_right_to_left(make_project, open_page, lead, look):
    project = make_project(PERSIAN, PERSIAN, language="fa")
    page = open_page(lead, color_scheme="dark")
    page.goto(f"{project}taggers/")
    page.fill("#trial textarea", untagged(PERSIAN[4:5]))
    page.get_by_role("button", name="Tag it").click()
    words = page.locator("#model .word")
    expect(words.locator("bdi")).to_have_text([form for form, _ in pairs(PERSIAN[4])])
    lefts = [word.bounding_box()["x"] for word in words.all()]
    assert lefts == sorted(lefts, reverse=True)
    held = []
    page.route("**/taggers/model/", lambda route: held.append(route))
    with page.expect_request("**/taggers/model/"):
        page.get_by_role("link", name="Download the model").click()
    expect(page.locator("#model-busy progress")).to_be_in_viewport()
    look(page, "taggers-busy")
    with page.expect_download() as download:
        held[0].continue_()
    expect(page.locator("#model-busy")).to_be_hidden()
    assert download.value.path().read_bytes() == lead.get(f"{project}taggers/model/").content
    assert download.value.suggested_filename.endswith(".model")
    look(page, "taggers-persian")
    page.eval_on_selector("#trial", "form => form.onsubmit = (event) => event.preventDefault()")
    page.get_by_role("button", name="Tag it").click()
    expect(page.locator("#model-busy progress")).to_be_in_viewport()
