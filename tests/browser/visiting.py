"""People in Chromium."""

from playwright.sync_api import expect

from tests.builders import page_client
from tests.installation import PASSWORD

# Longer than the screen's guard against a bouncing key. A slow machine only makes the pause longer, which is safe.
READING_MS = 260
PATIENCE_MS = 90_000

expect.set_options(timeout=PATIENCE_MS)


def visit(browser, **options):
    """A page in a browser of its own, which records script errors and policy violations in `page.problems`."""
    context = browser.new_context(**options)
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    page.problems = []
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and page.problems.append(line.text))
    return page


def sign_in_as(page, member, url):
    session = page_client(member).cookies["goldfinch_session"]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": url}])


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def upload(page, path):
    """Choose a file on the import page. Both it and the preview show before their scripts have run."""
    page.get_by_label("Drop files here").wait_for()
    page.wait_for_load_state()
    with page.expect_navigation():
        page.get_by_label("Drop files here").set_input_files(path)


def press(page, *keys):
    """Read the card, then type."""
    page.wait_for_timeout(READING_MS)
    for key in keys:
        page.keyboard.press(key)


def wait_until_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")
