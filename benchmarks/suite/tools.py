"""What the comparison needs from a labelling tool."""

import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

import httpx

from tests.deployment.servers import kill_with_children
from tests.installation import free_port, wait_for

OVERLAP = 3
PATIENCE_SECONDS = 600


def _raise_on_error(response: httpx.Response) -> None:
    if response.is_error:
        raise RuntimeError(f"{response.request.url} gave {response.status_code}: {response.read()[:300]!r}")


def local_client(url: str) -> httpx.Client:
    """Any error ends the benchmark, so that no figure is the time of a refusal."""
    hooks = {"response": [_raise_on_error]}
    return httpx.Client(base_url=url, timeout=PATIENCE_SECONDS, event_hooks=hooks, trust_env=False)


class Tool(ABC):
    """One server, on loopback, with its default storage. The methods act on the study that was loaded last."""

    name: str
    first_page: str
    tweet_selector: str
    # The keys that answer one tweet and bring the next.
    keys: list[str]

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None

    def client(self) -> httpx.Client:
        return local_client(self.url)

    def launch(self, command: list[str], env: dict[str, str]) -> None:
        """Returns once the first page has come."""
        self.close()
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(command, env=env, cwd=self.folder, stdout=log, stderr=log)
        with self.client() as client:
            wait_for(lambda: self._shows_a_page(client), PATIENCE_SECONDS)

    def _shows_a_page(self, client: httpx.Client) -> bool:
        if self.process is None or self.process.poll() is not None:
            raise RuntimeError(f"{self.name} stopped:\n{(self.folder / 'log').read_text()[-2000:]}")
        try:
            return client.get(self.first_page, follow_redirects=True).is_success
        except httpx.TransportError:
            return False

    def close(self) -> None:
        if self.process:
            kill_with_children(self.process)
            self.process = None

    @abstractmethod
    def start(self) -> None:
        """The first start, with no data."""

    @abstractmethod
    def load(self, tweets: int) -> float:
        """Make a study of this many tweets. Returns the seconds until they could be served."""

    @abstractmethod
    def sign_in(self, name: str) -> httpx.Client:
        """A new annotator, with the cookies that a browser would have."""

    @abstractmethod
    def labelling(self, client: httpx.Client) -> Iterator[str]:
        """Each step answers a tweet and gets the next one. Yields the id of the tweet that it answered."""

    @abstractmethod
    def screen(self) -> str:
        """The path of the labelling screen."""

    @abstractmethod
    def load_votes(self, votes: int) -> None:
        """Make a study in which this many tweets have one vote each."""

    @abstractmethod
    def export(self) -> int:
        """Export through the running server. Returns the number of votes written."""
