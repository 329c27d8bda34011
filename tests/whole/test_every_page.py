"""Follow every kind of link in Chromium, and hold each page to axe-core and to a phone's width.

With GOLDFINCH_SCREENSHOTS set to a folder, each page is also saved there to be looked at.
"""

import os
import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve

from labeling.studies.lifecycle import create_study
from tests.browser.visiting import sign_in_as, visit
from tests.builders import add_member

LOOKS = {
    "light-desktop": {"color_scheme": "light", "viewport": {"width": 1280, "height": 800}},
    "dark-phone": {"color_scheme": "dark", "viewport": {"width": 390, "height": 800}},
}
# Swagger UI is its makers' page, and the rest are files.
NOT_PAGES = re.compile(r"^/api/|\.(svg|csv|tex)$|/download/|/exports/")


@pytest.fixture
def empty(transactional_db):
    return add_member(create_study("empty", None), "manager", "manager")


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(("state", "fewest_pages"), [("empty", 20), ("busy", 30)])
def test_every_page_is_accessible_and_fits_the_screen(request, live_server, browser, state, fewest_pages, look):
    manager = request.getfixturevalue(state)
    page = visit(browser, **LOOKS[look])
    faults = faults_on(page, live_server.url + "/sign-in/", f"{state}-{look}")
    sign_in_as(page, manager, live_server.url)
    waiting, seen = ["/"], {"studies"}
    while waiting:
        faults += faults_on(page, live_server.url + waiting.pop(0), f"{state}-{look}")
        for link in page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)"):
            path = urlsplit(link).path
            if link.startswith(live_server.url) and not NOT_PAGES.search(path) and resolve(path).url_name not in seen:
                seen.add(resolve(path).url_name)
                waiting.append(link.removeprefix(live_server.url))
    assert faults + page.problems == []
    assert len(seen) >= fewest_pages


def faults_on(page, url, look):
    status = page.goto(url).status
    name = resolve(urlsplit(url).path).url_name
    if name == "label":
        page.locator("#loading").wait_for(state="hidden")
    if folder := os.environ.get("GOLDFINCH_SCREENSHOTS"):
        page.evaluate("document.querySelectorAll('img').forEach(image => image.loading = 'eager')")
        page.wait_for_load_state("networkidle")
        page.screenshot(path=f"{folder}/{look}-{name}.png", full_page=True)
    violations = Axe().run(page).response["violations"]
    faults = [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append("wider than the screen")
    return [(name, fault) for fault in faults + ([status] if status != 200 else [])]
