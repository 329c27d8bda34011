from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.visiting import visit
from tests.builders import page_client, run_jobs


def test_a_manager_tries_a_text_on_a_phone(live_server, manager, run, browser):
    page = visit(browser, viewport={"width": 390, "height": 800})
    session = page_client(manager).cookies["goldfinch_session"].value
    page.context.add_cookies([{"name": "goldfinch_session", "value": session, "url": live_server.url}])
    page.goto(f"{live_server.url}/studies/demo/model/")

    page.get_by_label("Text", exact=True).fill("love this <b>wonderful</b> thing")
    page.get_by_role("button", name="Predict").click()
    expect(page.get_by_label("Predicting")).to_be_visible()
    run_jobs()

    expect(page.locator("#trial .chip")).to_have_text("positive")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert Axe().run(page).response["violations"] == []
    assert page.problems == []
    page.context.close()
