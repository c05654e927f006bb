from playwright.sync_api import expect

from tests.texts import KHMER


def test_a_lead_backs_up_deletes_and_restores(make_project, open_page, lead, look):
    project = make_project(KHMER[:6], KHMER[6:], language="km", name="ភាសាខ្មែរ")
    page = open_page(lead)
    page.goto(f"{project}backup/")
    page.get_by_role("button", name="Make a backup").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the backup").click()
    look(page, "project-backup")
    page.get_by_label("To confirm").fill(project.split("/")[2])
    page.get_by_role("button", name="Delete this project").click()
    page.get_by_label("Backup", exact=True).set_input_files(download.value.path())
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.get_by_role("link", name="Go to your projects")).to_be_visible()
    look(page, "restore")
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#continue")).to_be_visible()


def test_a_new_token_works_and_leads_to_the_apis_page(open_page, lead, look):
    page = open_page(lead)
    page.goto("/account/tokens/")
    page.get_by_label("What it is for").fill("آزمایش")
    page.get_by_role("button", name="Make a token").click()
    token = page.get_by_label("New token").input_value()
    look(page, "api-tokens")
    page.get_by_role("link", name="See what the API offers").click()
    page.get_by_text("RoundOut", exact=True).last.click()
    expect(page.get_by_text("Words of gold when it closed.")).to_be_visible()
    look(page, "api-reference")
    assert page.request.get("/api/projects", headers={"Authorization": f"Bearer {token}"}).ok
