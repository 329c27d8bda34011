"""Build a study of each size, and time its commands, jobs, pages and calls on each database."""

from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import httpx

from annotator.cli import COMMANDS
from benchmarks.suite import corpus
from benchmarks.suite.comparison import time_answers
from benchmarks.suite.goldfinch import NO_DOWNLOADS, answering, submit_form
from benchmarks.suite.report import duration, going_on_after_failure, note, print_columns, seconds_for
from benchmarks.suite.routes import API, SLUG, Stopwatch
from benchmarks.suite.tools import PATIENCE_SECONDS, local_client
from benchmarks.suite.writes import time_writes
from tests.deployment.servers import PostgreSQL
from tests.installation import PASSWORD, Installation, wait_for

SIZES = {"small": (1000, 300), "large": (1_000_000, 300_000)}
# `{0}` is a scratch folder. These take much the same time on either database, and minutes at the large size.
HEAVY_COMMANDS = [
    "train bench",
    "discover bench --no-model",
    "compare bench --method lexicon",
    "release bench {0}/release",
    "verify {0}/release",
    "simulate {0}/few.csv --test {0}/test.csv --budgets 100 --seeds 1",
]
QUICK_COMMANDS = [
    "token bench annotator1",
    "invite bench",
    "reset-link annotator1",
    "agreement bench",
    "draw bench --preview",
    "predict bench {0}/few.csv",
    "shares bench",
    "export bench {0}/export --contents labelled",
]
Table = dict[str, dict[str, str]]


@dataclass
class Setting:
    """One size on one database: a column of each table."""

    title: str
    installation: Installation
    scratch: Path


class Timings:
    def __init__(self, parts: set[str]) -> None:
        self.parts = parts
        self.commands: Table = defaultdict(dict)
        self.servers: Table = defaultdict(dict)
        self.requests: Table = {}
        self.untimed: list[str] = []

    def measure(self, size: str, folder: Path, on_postgresql: bool) -> None:
        folder.mkdir()
        with ExitStack() as stack:
            settings = [embedded := Setting(f"{size}, SQLite", Installation(folder / "sqlite", **NO_DOWNLOADS), folder)]
            stack.callback(embedded.installation.stop)
            self._build(embedded, *SIZES[size])
            if on_postgresql:
                url = stack.enter_context(PostgreSQL()).url
                team = Installation(folder / "postgresql", DATABASE_URL=url, **NO_DOWNLOADS)
                stack.callback(team.stop)
                settings.append(Setting(f"{size}, PostgreSQL", team, folder))
                self._command(settings[1], "restore {0}/backup.zip")
            for setting in settings:
                for command in QUICK_COMMANDS if "commands" in self.parts else []:
                    self._command(setting, command)
                if "requests" in self.parts:
                    self._requests(setting)

    def _command(self, setting: Setting, command: str) -> None:
        arguments = [word.format(setting.scratch) for word in command.split()]
        with going_on_after_failure(f"{setting.title}: {arguments[0]}"):
            taken = duration(seconds_for(lambda: setting.installation.run(*arguments)))
            self.commands[setting.title][f"`{command.replace('{0}/', '')}`"] = taken
            note(f"{setting.title}: {arguments[0]}: {taken}")

    def _build(self, setting: Setting, tweets: int, votes: int) -> None:
        corpus.write_tweets(setting.scratch / "tweets.csv", tweets)
        corpus.write_tweets(setting.scratch / "few.csv", 1000, seed=1, labelled=True)
        corpus.write_tweets(setting.scratch / "test.csv", 200, seed=2, labelled=True)
        corpus.write_entities(setting.scratch / "entities.csv")
        self._command(setting, "import bench {0}/tweets.csv")
        self._command(setting, "entities bench {0}/entities.csv")
        setting.installation.python(f"from benchmarks.suite.history import add_history; add_history({SLUG!r}, {votes})")
        for command in HEAVY_COMMANDS:
            self._command(setting, command)
        self._catch_up(setting)
        self._command(setting, "backup {0}/backup.zip")

    def _catch_up(self, setting: Setting) -> None:
        """Let the workers compute the figures and the search index that pages use."""
        installation = setting.installation
        self.servers[setting.title]["`serve` until it is ready"] = duration(seconds_for(installation.serve))
        with closing(_manager(installation)) as client:
            client.get(f"{API}gold/")
            client.get(f"{API}tweets/?q=brandak")
            client.post(f"{API}statistics/", json={})
            wait_for(lambda: not _has_active_jobs(client), PATIENCE_SECONDS)
        installation.stop()

    def _requests(self, setting: Setting) -> None:
        setting.installation.serve(command="web")
        with closing(_manager(setting.installation)) as client:
            watch = Stopwatch(client)
            watch.crawl_pages()
            watch.read_the_rest()
            with _annotator(setting.installation) as annotator:
                taken = duration(time_answers(answering(annotator, API.rstrip("/"))))
            self.servers[setting.title]["Submit and get the next tweet"] = taken
            time_writes(watch)
            self.requests[setting.title], self.untimed = watch.cells(), watch.untimed()
        setting.installation.stop()
        note(f"{setting.title}: {len(watch.seconds)} kinds of request")

    def print(self) -> None:
        print_columns("The server", self.servers)
        print_columns("Commands", self.commands)
        timed = {row.strip("`").split()[0] for cells in self.commands.values() for row in cells}
        print("\nNot timed as commands:", ", ".join(f"`{name}`" for name in COMMANDS if name not in timed))
        if self.requests:
            print_columns("Pages and API calls", self.requests)
            print("\nNot reached:", ", ".join(f"`{name}`" for name in self.untimed))


def _manager(installation: Installation) -> httpx.Client:
    client = local_client(installation.url)
    submit_form(client, "/sign-in/", username="manager", password=PASSWORD)
    return client


def _annotator(installation: Installation) -> httpx.Client:
    client = local_client(installation.url)
    client.headers["Authorization"] = f"Token {installation.run('token', SLUG, 'annotator1').stdout.strip()}"
    return client


def _has_active_jobs(client: httpx.Client) -> bool:
    return any(job["state"] in ("queued", "running") for job in client.get(f"{API}jobs/").json()["results"])
