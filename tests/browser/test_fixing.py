"""Fixing the text, correcting many words at once, and doubt-first work, by keyboard."""

from playwright.sync_api import expect

from tests.browser.actions import codes, forms, saved, type_tag
from tests.texts import FILIPINO, KHMER


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_words_and_sentences_are_recut_in_place_and_undone(make_project, start, look):
    text = ["😊ako/X ay/X tao/X ./X", *FILIPINO[30:33]]
    page = start(make_project(text=text))
    words = page.locator(".sentence.active .word bdi")
    press(page, "Home", "[")
    expect(page.locator("#letters input").first).to_be_focused()
    look(page, "grid-split")
    press(page, "Enter")
    expect(words).to_have_text(["😊", "ako", "ay", "tao", "."])
    press(page, "ArrowRight", "]")
    expect(words).to_have_text(["😊", "ako ay", "tao", "."])
    press(page, "\\")
    look(page, "grid-fix")
    press(page, "e")
    page.get_by_role("textbox", name="spelling").fill("ako'y")
    press(page, "Enter")
    expect(words).to_have_text(["😊", "ako'y", "tao", "."])
    press(page, "\\", "b")
    expect(words).to_have_text(["ako'y", "tao", "."])
    press(page, "\\", "j")
    expect(words).to_have_count(9)
    press(page, "\\", "u")
    expect(page.locator(".active")).to_contain_class("unusable")
    press(page, *["Control+z"] * 6)
    saved(page)
    assert forms(page, ".sentence >> nth=0 >>") == ["😊ako", "ay", "tao", "."]
    assert page.locator(".sentence").count() == 4
    expect(page.locator("#problems")).to_be_empty()


def test_words_are_merged_and_tagged_with_no_connection_and_none_of_it_is_lost(make_project, start):
    page = start(make_project(text=["Sa/X may/X dulo/X ng/X daan/X ./X", *FILIPINO[30:33]]))
    page.context.set_offline(True)
    press(page, "Home", "]", "]")
    type_tag(page, "ADV")
    press(page, "]")
    type_tag(page, "SYM")
    type_tag(page, "INTJ")
    expected = ["Sa may dulo", "ng daan", "."], ["ADV", "SYM", "INTJ"]
    assert (forms(page), codes(page)) == expected
    page.route("**/save/", lambda route: route.abort())
    page.context.set_offline(False)
    page.reload()
    first = ".sentence >> nth=0 >>"
    assert (forms(page, first), codes(page, first)) == expected
    page.unroute("**/save/")
    saved(page)
    assert (forms(page, first), codes(page, first)) == expected
    page.reload()
    assert (forms(page, first), codes(page, first)) == expected
    expect(page.locator("#problems")).to_be_empty()


def test_a_merge_that_is_refused_is_taken_off_the_page(make_project, start):
    long = "a" * 1500
    page = start(make_project(text=[f"{long}/X {long}b/X ./X", *FILIPINO[30:33]]))
    press(page, "Home", "]")
    expect(page.locator("#problems")).to_contain_text("the text was not changed")
    assert forms(page) == [long, f"{long}b", "."]


def test_the_split_control_offers_no_cut_inside_a_cluster(make_project, start):
    page = start(make_project(KHMER[1:7], KHMER[:1] + KHMER[7:], language="km"))
    page.locator(".word", has_text="ផ្សារ").click()
    press(page, "[")
    expect(page.locator("#letters span")).to_have_text(["ផ្សា", "រ"])


def test_a_correction_is_offered_elsewhere_and_changes_only_what_is_ticked(
    make_project, start, look
):
    page = start(make_project(text=[f"Aba/X ,/X {line}" for line in FILIPINO[30:36]]))
    firsts = page.locator("#grid .word:first-child")
    press(page, "Home")
    type_tag(page, "SYM")
    expect(page.locator("#offer")).to_contain_text("5 more")
    press(page, "=", "ArrowDown", "Space")
    look(page, "grid-alike")
    press(page, "Enter")
    saved(page)
    changed = page.locator("#grid .word[data-state=corrected]")
    expect(changed).to_have_count(5)
    expect(firsts.nth(2)).to_have_attribute("data-state", "suggested")
    press(page, "Control+z")
    saved(page)
    page.reload()
    expect(changed).to_have_count(1)


def test_doubt_first_asks_only_for_the_marked_words(make_project, start, look):
    project = make_project(FILIPINO[:120], FILIPINO[120:], doubt_first="on")
    page = start(project)
    expect(page.get_by_role("heading", level=1)).to_contain_text("errors that are left")
    look(page, "grid-doubts")
    asked = page.locator("#grid [data-state=suggested]").count()
    context = page.locator("#grid [data-state=machine]").count()
    assert 0 < asked <= 25 < context
    press(page, *["Enter"] * page.locator(".sentence").count())
    expect(page.locator(".word.current")).to_have_attribute("data-state", "suggested")
    expect(page.locator(".portion")).to_have_count(1)
    page.goto(f"{project}history/")
    look(page, "history")
    page.goto(project)
    gold = sum(len(line.split()) for line in FILIPINO[:120])
    expect(page.locator(".figures dd").first).to_have_text(f"{gold + asked:,}")
