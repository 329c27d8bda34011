import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.visiting import visit
from tests.installation import PASSWORD

MOODS = ["positive", "negative", "neutral"]


@pytest.fixture
def page(installation, browser, tmp_path):
    """A manager, signed in to a study of 40 tweets with a target each. Every fourth question is disputed."""
    rows = [
        f"{tweet},Acme case {tweet},{target},annotator{who},{MOODS[(tweet + (who == 2 and tweet % 4 == 0)) % 3]}"
        for tweet in range(40)
        for target in ("", "Acme")
        for who in range(3)
    ]
    (tmp_path / "votes.csv").write_text("\n".join(["id,text,target,annotator,label", *rows]))
    installation.run("import", "demo", tmp_path / "votes.csv")
    installation.python("from tests.builders import add_member; add_member(Study.objects.get(), 'manager', 'manager')")
    installation.serve(command="web")
    page = visit(browser, base_url=f"{installation.url}/studies/demo/")
    page.goto("review/")
    page.get_by_label("name").fill("manager")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("**/review/*/*")
    return page


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


# Presses a key or clicks its control, so many milliseconds after the page began. Says whether that sent a form.
SENDS = """([how, key, at]) => {
  let sent = false;
  document.addEventListener("submit", (event) => (event.preventDefault(), (sent = true)), { capture: true });
  const options = { key, bubbles: true, cancelable: true };
  const event = how === "click" ? new MouseEvent(how, options) : new KeyboardEvent(how, options);
  document.querySelector(`[data-key="${key}"]`).dispatchEvent(Object.defineProperty(event, "timeStamp", { value: at }));
  return sent;
}"""


def test_a_bouncing_key_or_click_does_not_decide_the_next_question(page):
    press(page, "1")
    assert not page.evaluate(SENDS, ["keydown", "1", 130])
    assert not page.evaluate(SENDS, ["click", "1", 260])
    assert page.evaluate(SENDS, ["click", "1", 10**9])


def test_a_reviewer_works_by_keyboard_on_pages_that_are_accessible_and_fit_a_phone(page):
    page.goto("review/?level=tweet")
    subject = page.locator(".subject")
    press(page, "j")
    expect(subject).to_have_text("Acme case 4")
    page.keyboard.type("r1 word gives it away\n")
    press(page, "4")
    expect(subject).to_have_text("Acme case 8")
    press(page, "e")
    expect(page.locator(".case .notice")).to_contain_text("1 word gives it away")
    expect(page.locator(".case .notice .chip")).to_have_text("mixed")
    expect(page.get_by_text("It is an example in the guidelines.")).to_be_visible()
    press(page, "u")
    expect(page.get_by_role("link", name="Disputed 10")).to_be_visible()
    press(page, "k")
    expect(subject).to_have_text("Acme case 0")

    for address, scheme in [
        ("review/", "light"),
        ("agreement/", "dark"),
        ("agreement/?level=target", "light"),
        ("quality/", "dark"),
    ]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, address
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
