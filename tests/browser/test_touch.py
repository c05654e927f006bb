"""The grid on a tablet, by touch alone, and the Questions page."""

from playwright.sync_api import expect

from tests.browser.actions import codes, saved, type_tag
from tests.texts import FILIPINO

TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True}


def test_a_group_opens_at_a_tap_and_a_compound_is_made_of_taps(make_project, start, look):
    page = start(make_project([], FILIPINO[:9], tagset="filipino-mgnn"), **TABLET)

    def tap(code):
        page.locator("#picker-list .code").get_by_text(code, exact=True).tap()

    tap("RB")
    assert codes(page)[0] == ""
    look(page, "tablet-group")
    tap("RBW")
    page.locator(".word").first.tap()
    page.get_by_label("Add to its tag").tap()
    tap("CCP")
    saved(page)
    page.reload()
    assert codes(page)[0] == "RBW_CCP"


def test_a_question_is_replied_to_and_then_answered_in_place(make_project, start, look):
    project = make_project()
    page = start(project)
    page.keyboard.press("/")
    page.keyboard.type("Which?\n")
    saved(page)
    page.goto(f"{project}questions/")
    page.get_by_label("Your reply").fill("See the guideline.")
    page.get_by_role("button", name="Reply").click()
    expect(page.locator(".thread li").last).to_contain_text("See the guideline.")
    type_tag(page, "SYM")
    expect(page.locator(".answer")).to_have_text("Answered: SYM")
    look(page, "questions")
    saved(page)
    page.goto(f"{project}questions/?answered")
    expect(page.locator(".thread li")).to_contain_text(["Which?", "reply", "SYM"])
