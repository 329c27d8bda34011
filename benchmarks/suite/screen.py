"""Time the labelling screen in Chromium."""

import json
import shutil
import statistics
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import CDPSession, Page, sync_playwright

from benchmarks.suite.tools import Tool

CARDS = 9
READING_MILLISECONDS = 500
DELAY_MILLISECONDS = 150

# Kept in sessionStorage, because one of the tools loads a new page for each tweet.
STOPWATCH = """
const shown = () => {
  const tweet = document.querySelector(SELECTOR);
  return tweet?.checkVisibility() ? tweet.textContent.trim() : "";
};
addEventListener("keydown", (event) => {
  sessionStorage.pressed = JSON.stringify({ at: performance.timeOrigin + event.timeStamp, text: shown() });
}, true);
(function eachFrame() {
  const pressed = JSON.parse(sessionStorage.pressed ?? "null");
  if (pressed && shown() && shown() !== pressed.text) {
    delete sessionStorage.pressed;
    // A task that is queued from a frame's callback runs once that frame is painted.
    setTimeout(() => (sessionStorage.took = performance.timeOrigin + performance.now() - pressed.at));
  }
  requestAnimationFrame(eachFrame);
})();
"""
SCRIPT_BYTES = """
performance.getEntriesByType("resource").filter((entry) => new URL(entry.name).pathname.endsWith(".js"))
  .reduce((sum, entry) => sum + entry.decodedBodySize, 0)
+ [...document.querySelectorAll("script:not([src]):not([type*=json])")].reduce((sum, tag) => sum + tag.text.length, 0)
"""


@contextmanager
def labelling_screen(tool: Tool) -> Iterator[tuple[Page, CDPSession]]:
    cookies = [
        {"name": name, "value": value, "url": tool.url} for name, value in tool.sign_in("reader").cookies.items()
    ]
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[loopback_only])
        page = browser.new_page(bypass_csp=True)
        page.context.add_cookies(cookies)
        page.add_init_script(f"{{{STOPWATCH.replace('SELECTOR', json.dumps(tool.tweet_selector))}}}")
        # Not Playwright's routes, which would switch the browser's cache off.
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.setBlockedURLs", {"urls": ["*heidi-tips*"]})  # It makes Label Studio's server call out.
        page.goto(tool.url + tool.screen())
        page.wait_for_selector(tool.tweet_selector, timeout=120_000)
        yield page, network
        browser.close()


def time_screen(tool: Tool) -> tuple[float, float, int]:
    """Median seconds from the last key to the next tweet, without and with a network delay; and bytes of script."""
    with labelling_screen(tool) as (page, network):
        script_bytes = page.evaluate(SCRIPT_BYTES)
        direct = statistics.median(_answer(page, tool.keys) for _ in range(CARDS))
        slow = {"offline": False, "latency": DELAY_MILLISECONDS, "downloadThroughput": -1, "uploadThroughput": -1}
        network.send("Network.emulateNetworkConditions", slow)
        delayed = statistics.median(_answer(page, tool.keys) for _ in range(CARDS))
    return direct, delayed, script_bytes


def _answer(page: Page, keys: list[str]) -> float:
    page.evaluate("delete sessionStorage.took")
    for key in keys:
        page.wait_for_timeout(READING_MILLISECONDS / len(keys))
        page.keyboard.press(key)
    return float(page.wait_for_function("sessionStorage.took", polling=100).json_value()) / 1000
