"""Potato, with its telemetry switched off. It reads a study's tweets when it starts."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.suite import corpus
from benchmarks.suite.tools import OVERLAP, Tool
from tests.installation import PASSWORD

CONFIG = {
    "annotation_task_name": "Benchmark",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["tweets.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "num_annotators_per_item": OVERLAP,
    # Without a limit it assigns every tweet at sign-up, which takes minutes at 100,000 and slows each answer.
    "max_annotations_per_user": 1000,
    "annotation_telemetry": {"enabled": False},
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "label",
            "description": "Sentiment",
            "labels": corpus.LABELS,
            "sequential_key_binding": True,
        }
    ],
}


class Potato(Tool):
    name = "Potato"
    first_page = "/"
    tweet_selector = "#text-content"
    keys = ["1", "ArrowRight"]

    def __init__(self, folder: Path, environment: Path) -> None:
        super().__init__(folder)
        self.program = environment / "bin" / "potato"
        self.admin_key = secrets.token_hex()

    def start(self) -> None:
        self.load(10)

    def load(self, tweets: int) -> float:
        self.close()
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        self.texts = dict(corpus.tweets(tweets))
        lines = (json.dumps({"id": tweet, "text": text}) + "\n" for tweet, text in self.texts.items())
        (self.folder / "tweets.jsonl").write_text("".join(lines))
        (self.folder / "config.yaml").write_text(json.dumps({**CONFIG, "admin_api_key": self.admin_key}))
        started = time.perf_counter()
        self._launch()
        return time.perf_counter() - started

    def _launch(self) -> None:
        command = [str(self.program), "start", "config.yaml", "-p", str(self.port), "--host", "127.0.0.1"]
        self.launch(command, {"PATH": os.environ["PATH"], "HOME": str(self.folder)})

    def sign_in(self, name: str) -> httpx.Client:
        client = self.client()
        client.post("/register", data={"email": name, "pass": PASSWORD}, follow_redirects=True)
        return client

    def labelling(self, client: httpx.Client) -> Iterator[str]:
        tweet = _shown_tweet(client)
        while True:
            answered, label = tweet, corpus.mood_of(self.texts[tweet])
            client.post("/updateinstance", json={"instance_id": tweet, "annotations": {f"label:{label}": label}})
            tweet = _shown_tweet(client, {"action": "next_instance", "instance_id": tweet})
            yield answered

    def screen(self) -> str:
        return "/annotate"

    def load_votes(self, votes: int) -> None:
        """Potato cannot import votes, so one real answer is repeated in the file that holds an annotator's work."""
        self.load(votes)
        answered = next(self.labelling(self.sign_in("voter")))
        path = self.folder / "output" / "voter" / "user_state.json"
        state = json.loads(path.read_text())
        answers = state["instance_id_to_label_to_value"]
        answers.update(dict.fromkeys(self.texts, answers[answered]))
        state["instance_id_ordering"] = list(self.texts)
        path.write_text(json.dumps(state))

    def export(self) -> int:
        report = self.client().post(
            "/admin/api/export", json={"format": "jsonl"}, headers={"X-API-Key": self.admin_key}
        )
        return (self.folder / report.json()["files_written"][0]).read_bytes().count(b"\n")


def _shown_tweet(client: httpx.Client, move: dict[str, str] | None = None, reloads: int = 5) -> str:
    try:
        page = client.post("/annotate", json=move) if move else client.get("/annotate")
    except RuntimeError:
        # Its page sometimes fails while a colleague saves. An annotator would reload it.
        if not reloads:
            raise
        return _shown_tweet(client, reloads=reloads - 1)
    found = re.search(r'name="instance_id"[^>]* value="(\d+)"', page.text)
    assert found, "Potato served no tweet."
    return found[1]
