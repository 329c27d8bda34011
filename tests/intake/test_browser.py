from playwright.sync_api import expect

from tests.browser.visiting import upload, visit
from tests.installation import PASSWORD

MANAGER = f"""
from django.contrib.auth.models import User
from labeling.studies.lifecycle import create_study
create_study("demo", User.objects.create_user("manager", password="{PASSWORD}"))
"""


def test_a_manager_uploads_corrects_imports_and_undoes(installation, browser, write):
    installation.env["GOLDFINCH_ENCODER"] = "none"
    installation.serve()
    installation.python(MANAGER)
    page = visit(browser)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{installation.url}/studies/demo/imports/")
    page.locator("[name=username]").fill("manager")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")

    upload(page, write("Nr;Beitrag;Code\n1;Sehr gut;4\n2;;4\n"))
    expect(page.get_by_role("alert")).to_contain_text("No column is plainly the text")
    page.get_by_label("Text", exact=True).select_option("Beitrag")
    expect(page.get_by_role("cell", name="Sehr gut")).to_be_visible()
    page.get_by_role("checkbox", name="Code").check()
    page.get_by_label("4 × 2").select_option("positive")
    page.get_by_role("button", name="Import").click()

    expect(page.get_by_text("1 decision")).to_be_visible()
    expect(page.get_by_role("row", name="tweets.csv 3 It has no text.")).to_be_visible()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("Drop files here")).to_be_visible()
    expect(page.get_by_text("Imports so far")).to_be_hidden()
