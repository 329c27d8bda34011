import json
import zipfile

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.visiting import create_account, visit


def test_a_manager_exports_releases_and_compares_in_the_browser(installation, browser, tmp_path):
    lines = ["id,text,annotator,label"]
    for number in range(60):
        word, label = [("good", "positive"), ("bad", "negative")][number % 2]
        votes = [label, label, "neutral" if number % 5 == 0 else label]
        lines += [f"{number},{word} day {number},annotator{voter},{vote}" for voter, vote in enumerate(votes)]
    (tmp_path / "votes.csv").write_text("\n".join(lines))
    installation.env["GOLDFINCH_ENCODER"] = "none"
    installation.run("import", "days", tmp_path / "votes.csv")
    installation.serve()
    page = visit(browser, viewport={"width": 390, "height": 800})
    create_account(page, installation.first_link, "manager")

    def download(button):
        with page.expect_download() as started:
            page.get_by_role("button", name=button).click()
        return started.value.path()

    def check_layout():
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()

    page.goto(f"{installation.url}/studies/days/gold/")
    expect(page.get_by_text("48 kept")).to_be_visible()
    check_layout()
    page.get_by_label("Rule").select_option("majority")
    with zipfile.ZipFile(download("Download")) as archive:
        assert [json.loads(line)["label"] for line in archive.open("tweets.jsonl")] == ["positive", "negative"] * 30

    page.get_by_role("link", name="Releases").click()
    page.get_by_role("button", name="Make a release").click()
    expect(page.get_by_role("heading", name="Release 1")).to_be_visible(timeout=90_000)
    check_layout()
    fingerprint = page.locator(".fingerprint").inner_text()
    assert "is intact" in installation.run("verify", download("Download"), "--fingerprint", fingerprint).stdout

    page.get_by_role("link", name="Compare studies").click()
    page.get_by_role("button", name="Compute them").click()
    expect(page.get_by_role("row", name="days")).to_contain_text("100.0")
    check_layout()
    assert not page.problems
