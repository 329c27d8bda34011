"""Label Studio Community, with everything that calls out switched off."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx

from benchmarks.suite import corpus
from benchmarks.suite.tools import OVERLAP, Tool
from tests.installation import PASSWORD

OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
CHOICES = "".join(f'<Choice value="{label}"/>' for label in corpus.LABELS)
FORM = f'<View><Text name="text" value="$text"/><Choices name="label" toName="text">{CHOICES}</Choices></View>'


def _result(label: str) -> list[dict[str, Any]]:
    return [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": [label]}}]


class LabelStudio(Tool):
    name = "Label Studio"
    first_page = "/user/login/"
    tweet_selector = ".lsf-htx-richtext"
    keys = ["1", "Control+Enter"]

    def __init__(self, folder: Path, environment: Path) -> None:
        super().__init__(folder)
        self.program = environment / "bin" / "label-studio"
        self.manager: httpx.Client | None = None

    def start(self) -> None:
        options = ["--no-browser", "--internal-host", "127.0.0.1", "-p", str(self.port), "--data-dir", str(self.folder)]
        env = {"PATH": os.environ["PATH"], "HOME": str(self.folder), **OFFLINE}
        self.launch([str(self.program), "start", *options], env)

    def sign_in(self, name: str) -> httpx.Client:
        client = self.client()
        client.get("/user/signup/")
        form = {
            "email": f"{name}@example.com",
            "password": PASSWORD,
            "csrfmiddlewaretoken": client.cookies["csrftoken"],
        }
        client.post("/user/signup/", data=form)
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client

    def _new_project(self) -> httpx.Client:
        self.manager = self.manager or self.sign_in("manager")
        settings = {"title": "Benchmark", "label_config": FORM, "maximum_annotations": OVERLAP}
        self.project = self.manager.post("/api/projects/", json=settings).json()["id"]
        return self.manager

    def load(self, tweets: int) -> float:
        manager, path = self._new_project(), corpus.write_tweets(self.folder / "tweets.csv", tweets)
        started = time.perf_counter()
        manager.post(f"/api/projects/{self.project}/import", files={"file": (path.name, path.read_bytes())})
        return time.perf_counter() - started

    def labelling(self, client: httpx.Client) -> Iterator[str]:
        next_task = f"/api/dm/actions?id=next_task&project={self.project}"
        task = client.post(next_task, json={}).json()
        while True:
            answered = task["id"]
            answer = {"result": _result(corpus.mood_of(task["data"]["text"]))}
            client.post(f"/api/tasks/{answered}/annotations", json=answer)
            task = client.post(next_task, json={}).json()
            yield str(answered)

    def screen(self) -> str:
        return f"/projects/{self.project}/data?labeling=1"

    def load_votes(self, votes: int) -> None:
        tasks = [
            {"data": {"text": text}, "annotations": [{"result": _result(corpus.mood_of(text))}]}
            for _, text in corpus.tweets(votes)
        ]
        self._new_project().post(f"/api/projects/{self.project}/import", json=tasks)

    def export(self) -> int:
        assert self.manager
        tasks = self.manager.get(f"/api/projects/{self.project}/export?exportType=JSON").json()
        return sum(len(task["annotations"]) for task in tasks)
