from playwright.sync_api import expect

from tests.browser.actions import saved, type_tag
from tests.texts import KHMER, PERSIAN

LEFT_EDGES = """({firstChild: text}, words) => words.map((word) => {
  const range = new Range(), start = text.data.indexOf(word);
  range.setStart(text, start);
  range.setEnd(text, start + word.length);
  return range.getBoundingClientRect().left;
})"""


def search(page, project, form):
    page.goto(f"{project}search/")
    page.keyboard.type(form)
    page.keyboard.press("Enter")
    page.wait_for_selector(".word.current")


def counts(lead, project, form):
    rows = lead.get(f"{project}lexicon/download/", form=form).text.splitlines()[1:]
    return {tag: int(count) for _word, tag, count in (row.split(",") for row in rows)}


def test_five_hundred_matches_are_retagged_at_once_and_undone_at_once(
    make_project, open_page, lead, look
):
    project = make_project(KHMER[:2] * 500, KHMER[2:], language="km", seed_size=100_000)
    page = open_page(lead)
    search(page, project, "ផ្សារ")
    for _ in range(3):
        type_tag(page, "ADJ")
        page.keyboard.press("ArrowDown")
    saved(page)
    look(page, "search-khmer")
    page.select_option("#retag select", label="PROPN Proper noun")
    page.click("#retag button")
    expect(page.locator("#bulk-list .line")).to_have_count(500)
    expect(page.locator("#bulk-list .line:has(input:not(:checked)) .code")).to_have_text(
        ["ADJ"] * 3
    )
    page.get_by_role("button", name="Retag 497 words").click()
    expect(page.locator("#lines .word b").nth(3)).to_have_text("PROPN")
    saved(page)
    assert counts(lead, project, "ផ្សារ") == {"PROPN": 497, "ADJ": 3}
    page.keyboard.press("Control+z")
    expect(page.locator("#lines .word b").nth(3)).to_have_text("NOUN")
    saved(page)
    assert counts(lead, project, "ផ្សារ") == {"NOUN": 497, "ADJ": 3}

    # More lines come on scrolling, and none comes twice.
    page.wait_for_function(
        "() => [...document.querySelectorAll('.onward')].map((e) => e.scrollIntoView()).length == 0"
    )
    expect(page.locator("#lines .word")).to_have_count(500)
    page.goto(f"{project}lexicon/")
    look(page, "lexicon-khmer")


def test_a_word_that_was_never_on_the_screen_does_not_become_gold(
    make_project, open_page, lead, look
):
    project = make_project(KHMER[:1] * 20, KHMER[:1] * 40, language="km", seed_size=100_000)
    page = open_page(lead)
    search(page, project, "ផ្សារ")
    page.locator("#lines [data-state=accepted]").first.click()
    type_tag(page, "ADJ")
    saved(page)
    page.select_option("#retag select", label="PROPN Proper noun")
    page.click("#retag button")
    headings = page.locator("#bulk h3 label")
    expect(headings).to_contain_text(["anyone yet (40)", "in bulk (19)", "a person (1)"])
    expect(headings.last).to_be_in_viewport(ratio=1)
    unchecked = page.locator(".unchecked .line")
    expect(unchecked.first.locator("input")).to_be_checked()
    look(page, "bulk-khmer")
    unchecked.first.click()
    unchecked.last.scroll_into_view_if_needed()
    expect(unchecked.last.locator("input")).to_be_checked()
    expect(unchecked.nth(20).locator("input")).not_to_be_checked()
    unchecked.first.scroll_into_view_if_needed()
    page.get_by_label("Imported, or tagged in bulk").uncheck()
    expect(unchecked.first.locator("input")).not_to_be_checked()
    seen = unchecked.locator(":checked").count()
    assert 0 < seen < 20
    page.get_by_role("button", name=f"Retag {seen} words").click()
    expect(page.locator("#retagged")).to_contain_text(f"{seen} words are now")
    saved(page)
    look(page, "bulk-done")
    assert counts(lead, project, "ផ្សារ") == {"NOUN": 19, "ADJ": 1, "PROPN": seen, "": 40 - seen}
    page.click("#retagged button")
    expect(page.locator("#retagged")).to_be_hidden()
    saved(page)
    assert counts(lead, project, "ផ្សារ") == {"NOUN": 19, "ADJ": 1, "": 40}


def test_a_word_that_changed_after_the_preview_is_not_overwritten(make_project, open_page, lead):
    project = make_project(KHMER[:6], KHMER[6:], language="km", seed_size=100_000)
    page, other = open_page(lead), open_page(lead)
    search(page, project, "បាយ")
    page.select_option("#retag select", label="PROPN Proper noun")
    page.click("#retag button")
    expect(page.locator("#bulk-list .line :checked")).to_have_count(2)
    search(other, project, "បាយ")
    type_tag(other, "ADJ")
    saved(other)
    page.click("#bulk .primary")
    expect(page.locator("#problems")).to_contain_text("ADJ")
    expect(page.locator("#retagged")).to_contain_text("1 word is now")
    assert counts(lead, project, "បាយ") == {"PROPN": 1, "ADJ": 1}


def test_persian_lines_read_from_right_to_left(make_project, open_page, lead, look):
    project = make_project(PERSIAN[:6], PERSIAN[6:], language="fa", seed_size=100_000)
    page = open_page(lead, color_scheme="dark")
    search(page, project, "خر\N{ARABIC LETTER YEH}د")
    line = page.locator(".line", has_text="iPhone")
    expect(line.locator("bdi")).to_have_text(["او iPhone 15", "خرید", "."])
    before, keyword, after = (part.bounding_box()["x"] for part in line.locator("bdi").all())
    first, latin, number = line.locator(".before bdi").evaluate(LEFT_EDGES, ["او", "iPhone", "15"])
    assert after < keyword < before <= latin + 1 < number < first
    page.click("summary:text('Neighbours')")
    page.click("summary:text('Documents')")
    page.fill("[name=doc-title]", "gold")
    look(page, "search-persian")
    page.keyboard.press("Enter")
    page.wait_for_url("**doc-title=gold**")
    page.select_option("#retag select", label="AUX Auxiliary")
    page.click("#retag button")
    expect(page.locator("#bulk-list .line :checked")).to_have_count(2)
    look(page, "bulk-persian")


def test_a_sentence_that_is_recut_is_shown_once_and_whole(make_project, open_page, lead):
    project = make_project(["ang/DET aso/NOUN at/CCONJ ang/DET pusa/NOUN"], ["ang/X ibon/X"])
    page = open_page(lead)
    search(page, project, "ang")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("]")
    expect(page.locator("#lines .word bdi")).to_have_text(["ang", "aso", "at", "ang pusa", "ang"])
    expect(page.locator(".word.current")).to_have_count(1)


def test_a_search_by_tag_leads_on_to_suggestions(make_project, open_page, lead, look):
    project = make_project(KHMER[:8] * 130, KHMER[8:], language="km")
    page = open_page(lead)
    page.goto(f"{project}search/")
    page.select_option("[name=tag]", label="NOUN Noun")
    page.select_option("[name=sort]", "before")
    page.press("[name=form]", "Enter")
    expect(page.locator("#lines .notice")).to_contain_text("these 500 are sorted among themselves")
    look(page, "search-sorted")
    page.get_by_role("link", name="as a suggestion").click()
    expect(page.locator("#lines .word[data-state=suggested] b").first).to_have_text("NOUN")
