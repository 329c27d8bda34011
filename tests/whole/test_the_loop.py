"""The whole loop in Chromium, against `goldfinch serve` and its real workers."""

import json
import zipfile

from playwright.sync_api import expect

from tests.browser.visiting import create_account, press, upload, visit, wait_until_saved
from tests.installation import wait_for

KEYS = {"negative": "1", "neutral": "2", "positive": "3"}
OPINIONS = {"positive": ["I love", "I adore"], "negative": ["I hate", "I despise"], "neutral": ["I saw", "I passed"]}
THINGS = ["the bus", "the park", "Lisbon", "the station", "the market", "the bridge", "the river"]
TWEETS = {
    f"{opening} {thing} today": label
    for thing in THINGS
    for label, openings in OPINIONS.items()
    for opening in openings
}
IDS = {text: str(1_400_000_000_000_000_001 + number) for number, text in enumerate(TWEETS)}
FIRST_ROUND = 14


def test_three_people_go_from_an_upload_to_the_gold_that_they_agreed_on(installation, browser, tmp_path):
    installation.serve()
    manager = visit(browser)
    create_account(manager, installation.first_link, "manager")
    study = set_up_study(manager, tmp_path)
    team = [manager, *(invite(browser, manager, study, name) for name in ("annotator1", "annotator2"))]

    answers = [label(page, study, FIRST_ROUND, dissent_on=3 if page is team[2] else None) for page in team]
    manager.goto(study + "agreement/")
    reported = json.loads(installation.run("agreement", "Commute", "--json").stdout)["tweet"]
    assert 0.7 < reported["alpha"] < 1
    expect(manager.locator(".figure").first).to_contain_text(f"{reported['alpha']:.3f}")

    lineup = "print(Lineup.objects.filter(route='uncertain').count())"
    wait_for(lambda: int(installation.python(lineup)))
    for page, given in zip(team, answers, strict=True):
        given |= label(page, study, 8)
    routes = installation.python("print(*Vote.objects.filter(run__isnull=False).values_list('route', flat=True))")
    assert set(routes.split()) == {"uncertain"}
    started = "print(*Tweet.objects.order_by('position').values_list('started', flat=True))"
    assert "False True" in installation.python(started), "The tweets served are just the random order's first."

    manager.goto(study + "gold/")
    with manager.expect_download() as download:
        manager.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        files = {name.split("/")[-1]: archive.read(name).splitlines() for name in archive.namelist()}
    gold = {(row["id"], None): row["label"] for row in map(json.loads, files["tweets.jsonl"])}
    gold |= {(row["tweet_id"], row["entity"]): row["label"] for row in map(json.loads, files["targets.jsonl"])}
    agreed = dict(answers[0].items() & answers[1].items() & answers[2].items())
    assert gold == agreed
    assert FIRST_ROUND < len(agreed) < len(answers[0])
    assert [problem for page in team for problem in page.problems] == []


def set_up_study(page, folder):
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Name").fill("Commute")
    with page.expect_navigation():
        page.get_by_role("button", name="Create study").click()
    study = page.url

    (folder / "tweets.csv").write_text("id,text\n" + "".join(f"{IDS[text]},{text}\n" for text in TWEETS))
    page.get_by_role("link", name="Import tweets").click()
    upload(page, folder / "tweets.csv")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="Start labelling")).to_be_visible()

    (folder / "entities.csv").write_text("entity,concept,aliases\nLisbon,City,Lisboa\n")
    page.goto(study + "entities/")
    page.get_by_label("Entity list").set_input_files(folder / "entities.csv")
    page.get_by_role("button", name="Upload list").click()
    expect(page.get_by_role("row", name="Lisbon")).to_contain_text("6")

    page.goto(study + "settings/")
    page.get_by_label("Random tweets at the start").fill("10")
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_text("Settings saved.")).to_be_visible()
    return study


def invite(browser, manager, study, name):
    manager.goto(study + "people/")
    manager.get_by_role("button", name="Make an invitation link").click()
    page = visit(browser)
    create_account(page, manager.locator("#secret").input_value(), name)
    return page


def label(page, study, cards, dissent_on=None):
    """Answer by keyboard, and return the answers by tweet id and entity."""
    page.goto(study + "label/")
    given = {}
    for number in range(cards):
        expect(page.locator("#tweet")).to_be_visible()
        text = page.locator("#tweet").inner_text()
        honest = TWEETS[text]
        answers = {None: next(name for name in KEYS if name != honest) if number == dissent_on else honest}
        answers |= {"Lisbon": honest} if "Lisbon" in text else {}
        press(page, *(KEYS[name] for name in answers.values()))
        expect(page.locator("#tweet")).not_to_have_text(text)
        given |= {(IDS[text], entity): name for entity, name in answers.items()}
    wait_until_saved(page)
    return given
