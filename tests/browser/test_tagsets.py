"""A lead reshapes a tag set, and refines a corpus to match."""

from playwright.sync_api import expect

from tests.browser.actions import codes, saved
from tests.retagging.lead import SINHALA
from tests.texts import KHMER, PERSIAN, pairs


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def row(page, code):
    return page.get_by_role("treeitem").filter(
        has=page.get_by_text(code, exact=True).and_(page.locator(".code"))
    )


def agree(page):
    page.get_by_role("button", name="Make this change").click()
    page.wait_for_selector("#tree")


def test_a_sinhala_project_goes_from_level_two_to_level_three(make_project, open_page, lead, look):
    project = make_project(SINHALA, SINHALA[:2], language="si", tagset="sinhala-level2")
    page = open_page(lead)
    page.goto(f"{project}tags/")
    look(page, "tagsets-deeper")
    page.get_by_role("button", name="Go to level 3").click()
    expect(page.locator("#preview tbody tr").first).to_have_text(
        "NNC stays valid, and its words queue for review 11"
    )
    look(page, "tagsets-preview")
    agree(page)
    expect(page.locator("h1")).to_contain_text("Sinhala, level 3")

    page.goto(project)
    look(page, "tagsets-overview")
    page.locator("#waiting").get_by_role("link", name="NNC").click()
    page.route("**/decide/", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Apply to all").first.click()
    expect(page.locator("tbody tr").first).to_contain_text("Not saved")
    press(page, "Enter")
    expect(page.locator("tbody tr").first).to_contain_text(
        "3 uses are now NNC.Anim.Masc.Sg.Def.Nom"
    )
    expect(page.locator("tbody tr button").nth(1)).to_be_focused()
    expect(page.locator("#words-waiting")).to_have_text("8")
    look(page, "tagsets-by-word")

    # The rules take “the book” for a plural. Go down factor by factor to put that right.
    page.get_by_role("link", name="Review each use").click()
    expect(page.locator(".word.current bdi")).to_have_text("පාසලට")
    page.locator(".word").get_by_text("පොත", exact=True).click()
    page.keyboard.type("nnc")
    press(page, "ArrowRight", "ArrowDown", "Enter")
    expect(page.locator("#picker-list .code")).to_have_text(["NNC", "Sg", "Pl"])
    press(page, "ArrowRight")
    look(page, "tagsets-in-context")
    page.locator("#picker-list").get_by_text("definite", exact=True).click()
    page.keyboard.type("dir")
    press(page, "Enter")
    saved(page)
    assert "NNC.Inan.Sg.Def.Dir" in codes(page, ".sentence:nth-child(2 of .sentence)")
    expect(page.locator(".word.current bdi")).to_have_text("පොත්වලින්")
    press(page, "1")
    expect(page.locator(".word.current bdi")).to_have_text("ගස්වලට")
    expect(page.locator("#words-waiting")).to_have_text("6")
    press(page, "Control+z")
    expect(page.locator("#words-waiting")).to_have_text("7")
    saved(page)

    for code in ("NNC", "PRP", "VFM"):
        page.goto(f"{project}tags/")
        page.locator("#waiting").get_by_role("link", name=code).click()
        page.get_by_role("link", name="Review each use").click()
        page.wait_for_selector(".word.current.coarse")
        press(page, *["Enter"] * page.locator(".sentence").count())
        saved(page)
    page.goto(f"{project}tags/")
    expect(page.locator("#waiting")).to_have_count(0)

    def exported(level):
        text = lead.get(f"{project}export/download/", format="inline", level=level).text
        return [[tag for _form, tag in pairs(line)] for line in text.splitlines()]

    assert exported(1)[0] == ["Noun", "Noun", "Verb", "FS"]
    assert exported(2) == [[tag for _form, tag in pairs(line)] for line in SINHALA]
    assert exported(3)[4][1:] == ["NNC.Inan.Sg.Def.Dat", "VFM.1.Pl.NonPast", "FS"]
    assert not {"NNC", "PRP", "VFM"} & {tag for line in exported(3) for tag in line}


def test_a_common_word_is_refined_in_parts_and_undone_at_once(make_project, open_page, lead, look):
    project = make_project(SINHALA[:1] * 600, SINHALA[:1], language="si", tagset="sinhala-level2")
    page = open_page(lead)
    page.goto(f"{project}tags/")
    page.get_by_role("button", name="Go to level 3").click()
    agree(page)
    page.locator("#waiting").get_by_role("link", name="NNC").click()
    first = page.locator("tbody tr").first

    def fail_after_the_first_part(route):
        route.abort() if "parts=" in route.request.post_data else route.continue_()

    page.route("**/decide/", fail_after_the_first_part)
    first.get_by_role("button").click()
    expect(first).to_contain_text("Not saved")
    expect(first.locator("progress")).to_have_attribute("value", "250")
    look(page, "tagsets-in-parts")
    page.unroute("**/decide/")
    press(page, "Enter")
    expect(first).to_contain_text("600 uses are now")
    expect(page.locator("#words-waiting")).to_have_text("600")
    first.get_by_role("button", name="Undo").click()
    expect(first.get_by_role("button")).to_have_text("Apply to all")
    expect(first.locator("progress")).to_be_hidden()
    expect(page.locator("#words-waiting")).to_have_text("1,200")


def test_the_tree_is_edited_by_keyboard_and_mouse(make_project, open_page, lead, look):
    project = make_project(KHMER[:8], KHMER[8:], language="km")
    grid = open_page(lead)
    grid.goto(project)
    grid.click("#continue")
    grid.wait_for_selector(".word.current")
    page = open_page(lead)
    page.goto(f"{project}tags/")
    page.get_by_role("link", name="Levels and title").click()
    page.get_by_role("button", name="Save changes").click()
    page.wait_for_selector("#tree")
    first, second = page.locator("#tree .code").all_text_contents()[:2]
    row(page, first).focus()
    press(page, "ArrowDown", "Shift+ArrowUp")
    expect(page.locator("#tree .code").first).to_have_text(second)
    expect(row(page, second)).to_be_focused()

    row(page, "PRON").drag_to(row(page, "NOUN"))
    expect(page.locator("#preview")).to_contain_text("PRON moves under NOUN")
    agree(page)
    expect(row(page, "PRON")).to_have_attribute("aria-level", "2")
    press(page, "ArrowLeft", "ArrowLeft", "Enter")
    expect(row(page, "PRON")).to_be_hidden()
    expect(page.locator("#id_code")).to_have_value("NOUN")
    page.fill("#id_code", "N")
    page.fill("#id_local_name", "នាម")
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    press(page, "Enter")
    agree(page)
    expect(page.locator("#id_local_name")).to_have_value("នាម")
    look(page, "tagsets-editor")

    # The grid that was open all along follows, and can stop at the new parent.
    grid.evaluate("dispatchEvent(new Event('focus'))")
    expect(grid.locator("#picker-list .group .code")).to_have_text(["N"])
    assert "NOUN" not in codes(grid, ".sentence")
    grid.keyboard.type("n")
    press(grid, "ArrowRight", "ArrowUp", "Enter")
    saved(grid)
    assert grid.locator(
        ".sentence .word:is([data-state=accepted], [data-state=corrected]) b"
    ).all_text_contents() == ["N"]

    page.get_by_role("button", name="Undo").first.click()
    expect(row(page, "NOUN")).to_be_visible()


def test_children_are_generated_from_factors_and_printed(make_project, open_page, lead, look):
    project = make_project(PERSIAN, PERSIAN[:1], language="fa")
    page = open_page(lead, color_scheme="dark")
    page.goto(f"{project}tags/")
    row(page, "NOUN").click()
    page.get_by_role("link", name="Inflect").click()
    page.fill("#id_factors", "Number: Sg, Pl\n+ Definiteness: Def, Indef")
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Pl.Indef").uncheck()
    page.get_by_role("button", name="Preview again").click()
    look(page, "tagsets-inflect")
    agree(page)
    expect(page.locator("[aria-level='2'] .code")).to_have_text(
        ["NOUN.Sg.Def", "NOUN.Sg.Indef", "NOUN.Pl.Def"]
    )
    page.get_by_role("link", name="Booklet").click()
    expect(page.locator(".entry:has(h2:has-text('PROPN')) mark")).to_have_text("iPhone")
    page.emulate_media(media="print")
    look(page, "tagsets-booklet")


def test_a_compound_is_refined_to_one_that_does_not_exist_yet(make_project, open_page, lead):
    gold = ["kahapong/RBW_CCP umaga/NNC", "kahapong/RBW_CCP gabi/NNC"]
    project = make_project(gold, gold[:1], tagset="filipino-mgnn")
    page = open_page(lead)
    page.goto(f"{project}tags/")
    row(page, "RBW").click()
    page.get_by_role("link", name="Split").click()
    page.fill("#id_tags", "RBWT time\nRBWF frequency")
    page.get_by_role("button", name="Preview").click()
    agree(page)
    page.locator("#waiting").get_by_role("link", name="RBW_CCP").click()
    page.get_by_role("link", name="Review each use").click()
    page.wait_for_selector(".word.current.coarse")
    page.keyboard.type("rbwt_ccp")
    press(page, "Enter")
    saved(page)
    page.reload()
    expect(page.locator(".word.coarse b")).to_have_text(["RBWT_CCP"])
