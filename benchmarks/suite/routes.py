"""Time every page and API call of a running server, and say which of the URL conf's were not reached."""

import html
import re
from collections import deque
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

import httpx
from django.urls import Resolver404, URLResolver, get_resolver, resolve

from benchmarks.suite.report import duration, going_on_after_failure, median_seconds, seconds_for

SLUG = "bench"
PAGES, API = f"/studies/{SLUG}/", f"/api/studies/{SLUG}/"
SLOW_SECONDS = 0.2
LINK = re.compile(r'(?:href|src|hx-get)="([^"#]+)')
# Forms that are sent by GET have no link to follow, and the last two are linked from outside the site.
UNLINKED = [f"{PAGES}tweets/?q=brandak", f"{PAGES}tweets/?q=nowhere+to+be+found", "/sign-in/", "/healthz"]
NEEDS_ITS_OWN_JOB = re.compile(r"(exports|try)/<int:job_id>|predictions/(export|download)")


def routes(patterns: list[Any] | None = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern), pattern.callback


def title(method: str, route: str) -> str:
    short = re.sub(r"<\w+:(\w+)>", r"{\1}", route).replace("studies/{slug}/", "…/")
    return f"{method} /{short}"


class Stopwatch:
    """A signed-in manager who notes how long each kind of request takes."""

    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        self.seconds: dict[str, float] = {}

    def name(self, method: str, url: str) -> str:
        address = urlsplit(url)
        keys = "&".join(sorted({key for key, _ in parse_qsl(address.query)}))
        return title(method, resolve(address.path).route) + (f"?{keys}" if keys else "")

    def read(self, url: str) -> str:
        """Returns the HTML, if it is a page. The first request is not timed: it may compile a template."""
        with going_on_after_failure(name := self.name("GET", url)):
            response = self.client.get(url)
            seconds = median_seconds(lambda: self.client.get(url), times=3, budget=0.3)
            self.seconds[name] = max(seconds, self.seconds.get(name, 0))
            return response.text if "html" in response.headers.get("Content-Type", "") else ""
        return ""

    def write(self, method: str, path: str, **options: Any) -> Any:
        """Timed once, because it changes the study. Returns its JSON, if any."""
        url, responses = urljoin(API, path), []
        taken = seconds_for(lambda: responses.append(self.client.request(method, url, **options)))
        self.seconds[self.name(method, url)] = taken
        return responses[0].json() if "json" in responses[0].headers.get("Content-Type", "") else None

    def crawl_pages(self) -> None:
        """Follow links from the study's home, to one address for each route and set of query keys."""
        waiting, seen = deque([PAGES]), {self.name("GET", PAGES)}
        while waiting:
            page = self.read(url := waiting.popleft())
            for link in (urljoin(url, html.unescape(found)) for found in LINK.findall(page)):
                if _is_route(link) and (name := self.name("GET", link)) not in seen:
                    seen.add(name)
                    waiting.append(link)
        for url in UNLINKED:
            self.read(url)

    def read_the_rest(self) -> None:
        """The API's reads, and the pages that no link led to. Ids come from the first row of an API list."""
        for name, route in self._untimed().items():
            if name.startswith("GET") and not NEEDS_ITS_OWN_JOB.search(route) and (url := self._with_example(route)):
                self.read(url)

    def _with_example(self, route: str) -> str | None:
        url = "/" + route.replace("<slug:slug>", SLUG).replace("<str:level>", "tweet").replace("<int:version>", "1")
        if item := re.search(r"<int:\w+>", url):
            listing = url[: item.start()].replace("/methods/", "/comparisons/").replace("/gold/", "/")
            listing = "/api" + listing.removeprefix("/api")
            if _is_route(listing) and (rows := self.client.get(listing).json()["results"]):
                url = url.replace(item[0], str(next(rows[0][key] for key in ("number", "key", "id") if key in rows[0])))
        return None if "<" in url else url

    def cells(self) -> dict[str, str]:
        shown = sorted(self.seconds.items(), key=lambda item: item[0].split()[::-1])
        return {f"`{name}`": f"**{duration(s)}**" if s > SLOW_SECONDS else duration(s) for name, s in shown}

    def untimed(self) -> list[str]:
        return list(self._untimed())

    def _untimed(self) -> dict[str, str]:
        """Routes by name. A page that only takes a form is left out: it calls the same function as its API call."""
        timed = {name.partition("?")[0] for name in self.seconds}
        every = {
            title(method.upper(), route): (route, view)
            for route, view in routes()
            for method in getattr(view, "actions", ["get"])
        }
        return {
            name: route
            for name, (route, view) in every.items()
            if name not in timed and (hasattr(view, "actions") or self._takes_get(route))
        }

    def _takes_get(self, route: str) -> bool:
        url = "/" + re.sub(r"<.*?>", "1", route.replace("<slug:slug>", SLUG))
        with httpx.Client(base_url=self.client.base_url, cookies=self.client.cookies, trust_env=False) as lenient:
            refused = lenient.options(url)
        return "GET" in refused.headers.get("Allow", "GET")


def _is_route(url: str) -> bool:
    try:
        return url.startswith("/") and not url.startswith("//") and bool(resolve(urlsplit(url).path))
    except Resolver404:
        return False
