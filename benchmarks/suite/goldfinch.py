"""Goldfinch on its embedded defaults: `goldfinch serve`, with its workers retraining meanwhile."""

import io
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import httpx

from benchmarks.suite import corpus
from benchmarks.suite.tools import PATIENCE_SECONDS, Tool
from tests.installation import PASSWORD, Installation, wait_for

# Unless the variable says otherwise, nothing is downloaded, and the model learns from words alone.
NO_DOWNLOADS = {"GOLDFINCH_ENCODER": os.environ.get("GOLDFINCH_ENCODER", "none")}


def submit_form(client: httpx.Client, url: str, **fields: str) -> None:
    client.get(url)
    client.post(url, data={**fields, "csrfmiddlewaretoken": client.cookies["csrftoken"]})
    client.headers["X-CSRFToken"] = client.cookies["csrftoken"]


def answering(client: httpx.Client, api: str) -> Iterator[str]:
    card = client.post(f"{api}/next/").json()
    while True:
        answered, label = card["tweet"]["id"], corpus.mood_of(card["tweet"]["text"])
        answer = {"card": card["card"], "label": label, "targets": {target["id"]: label for target in card["targets"]}}
        card = client.post(f"{api}/answers/", json=answer).json()["next"]
        yield answered


class Goldfinch(Tool):
    name = "Goldfinch"
    first_page = "/sign-in/"
    tweet_selector = "#tweet"
    keys = ["1"]

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.installation = Installation(folder / "home", **NO_DOWNLOADS)
        self.manager: httpx.Client | None = None

    def start(self) -> None:
        self.launch(self.installation.command("serve", "--port", self.port), self.installation.env)

    def _join(self, link: str, name: str) -> httpx.Client:
        client = self.client()
        submit_form(client, link, username=name, password1=PASSWORD, password2=PASSWORD)
        return client

    def _call(self, path: str, **options: Any) -> httpx.Response:
        assert self.manager
        return self.manager.post(f"/api/studies/{self.slug}/{path}", **options)

    def _new_study(self) -> None:
        first_link = re.findall(r"http\S+/join/\S+", (self.folder / "log").read_text())[0]
        self.manager = self.manager or self._join(first_link, "manager")
        self.slug = self.manager.post("/api/studies/", json={"name": "benchmark"}).json()["slug"]

    def _upload(self, path: Path) -> None:
        """Returns as soon as the tweets can be served."""
        manager = self.manager
        assert manager
        source = self._call("imports/", files={"file": (path.name, path.read_bytes())}).json()
        address = f"/api/studies/{self.slug}/imports/{source['id']}/"
        wait_for(lambda: manager.get(address).json()["state"] == "done", PATIENCE_SECONDS)

    def load(self, tweets: int) -> float:
        self._new_study()
        path = corpus.write_tweets(self.folder / "tweets.csv", tweets)
        started = time.perf_counter()
        self._upload(path)
        return time.perf_counter() - started

    def sign_in(self, name: str) -> httpx.Client:
        return self._join(self._call("links/", json={}).json()["url"], name)

    def labelling(self, client: httpx.Client) -> Iterator[str]:
        return answering(client, f"/api/studies/{self.slug}")

    def screen(self) -> str:
        return f"/studies/{self.slug}/label/"

    def load_votes(self, votes: int) -> None:
        self._new_study()
        self._upload(corpus.write_tweets(self.folder / "votes.csv", votes, labelled=True))

    def export(self) -> int:
        with ZipFile(io.BytesIO(self._call("exports/", json={}).content)) as archive:
            return archive.read("votes.jsonl").count(b"\n")
