"""Measure the live model against real servers and workers. GOLDFINCH_DATA names the folder of public datasets."""

import csv
import io
import os
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import httpx
import psutil

from benchmarks.suite.tools import local_client
from learning.evaluation import f1
from tests.installation import Installation, wait_for

LABELS = ["negative", "neutral", "positive"]
REAL_TWEETS = 2000
NOISE = 0.2


def read(name: str) -> list[dict[str, str]]:
    with Path(os.environ["GOLDFINCH_DATA"], name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@contextmanager
def installed() -> Iterator[Installation]:
    with TemporaryDirectory() as folder:
        goldfinch = Installation(Path(folder), GOLDFINCH_ENCODER="")
        try:
            yield goldfinch
        finally:
            goldfinch.stop()


def load(goldfinch: Installation, columns: list[str], rows: Iterable[dict[str, str]]) -> None:
    path = goldfinch.home / "import.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    goldfinch.run("import", "study", path, "--labels", ",".join(LABELS), "--overlap", 1)


def client(goldfinch: Installation) -> httpx.Client:
    token = goldfinch.run("token", "study", "manager", "--role", "manager").stdout.strip()
    api = local_client(f"{goldfinch.url}/api/studies/study/")
    api.headers["Authorization"] = f"Token {token}"
    return api


def answer(api: httpx.Client, labels: dict[str, str], pause: float = 0.05) -> float:
    """Answer the next card after a pause, and return how long the answer took."""
    card = api.post("next/").json()
    time.sleep(pause)
    began = time.perf_counter()
    api.post("answers/", json={"card": card["card"], "label": labels.get(card["tweet"]["id"], "neutral")})
    return time.perf_counter() - began


def train(api: httpx.Client) -> float:
    """How long a worker spent on the job."""
    job_id = api.post("runs/").json()["id"]
    job = wait_for(lambda: (job := api.get(f"jobs/{job_id}/").json())["finished_at"] and job, 900)
    assert job["state"] == "done", job["error"]
    return (datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["started_at"])).total_seconds()


def processor_seconds(process: Any) -> float:
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def peak_megabytes(process: Any) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def embedded_study(goldfinch: Installation, size: int) -> None:
    """2,000 real labelled tweets. The rest repeat them with a word added, and get their vectors with noise added."""
    real = read("semeval/train.csv")[:REAL_TWEETS]
    load(goldfinch, ["id", "text", "label"], (row | {"id": str(number)} for number, row in enumerate(real)))
    repeats = ({"id": str(n), "text": f"{real[n % REAL_TWEETS]['text']} x{n:x}"} for n in range(REAL_TWEETS, size))
    load(goldfinch, ["id", "text"], repeats)
    goldfinch.python("from benchmarks.training import fill_store; fill_store()")


def fill_store() -> None:
    """Runs inside the installation."""
    import numpy as np

    from labeling.models import Chunk, Study
    from labeling.training.encoders import fetch_encoder
    from labeling.training.levels import Level
    from labeling.training.vectors import CHUNK_SIZE, store_chunk

    study = Study.objects.get()
    encoder = fetch_encoder(study, lambda *_: None)
    real = encoder.embed(list(study.tweets.order_by("pk").values_list("text", flat=True)[:REAL_TWEETS]))
    spread, rng = NOISE * real.astype(float).std(axis=0), np.random.default_rng(0)
    rows = iter(study.tweets.order_by("position").values_list("pk", "external_id"))
    while batch := list(islice(rows, CHUNK_SIZE)):
        keys, numbers = np.array(batch, np.int64).T
        noise = spread * rng.standard_normal((len(batch), len(spread))) * (numbers >= REAL_TWEETS)[:, None]
        chunk = Chunk(study=study, level=Level.TWEET, encoder_key=encoder.key)
        store_chunk(chunk, keys, (real[numbers % REAL_TWEETS] + noise).astype(np.float16))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--cards", default=300, show_default=True)
@click.option("--pause", default=0.5, show_default=True, help="Seconds between answers.")
def loop(cards: int, pause: float) -> None:
    """Import Sanders without its labels, and answer cards through the API with them."""
    pool, test = read("sanders/train.csv"), read("sanders/test.csv")
    labels = {row["id"]: row["label"] for row in pool}
    with installed() as goldfinch:
        load(goldfinch, ["id", "text"], pool)
        goldfinch.serve()
        with client(goldfinch) as api:
            for _ in range(cards):
                answer(api, labels, pause)
            train(api)
            model, shares = api.get("model/").json(), api.get("shares/").json()["tweet"]["labels"]
        goldfinch.stop()
        routes = dict(Counter(goldfinch.value("Vote.objects.values_list('route', flat=True)")))
        output = goldfinch.run("predict", "study", Path(os.environ["GOLDFINCH_DATA"], "sanders/test.csv")).stdout
    predicted = [LABELS.index(row["label"]) for row in csv.DictReader(io.StringIO(output))]
    scores = {name: 100 * model["tweet"][name] for name in ("f1", "low", "high")}
    click.echo(f"Routes served: {routes}. Runs: {model['number']}. Encoder: {model['encoder'] or 'none'}.")
    click.echo("F1 {f1:.1f} ({low:.1f} to {high:.1f})".format(**scores) + f" on {model['tweet']['questions']} sampled.")
    click.echo(
        f"F1 {100 * f1([LABELS.index(row['label']) for row in test], predicted, [-1, 0, 1]):.1f} on the test file."
    )
    for row in shares:
        true_share = statistics.fmean(label == row["label"] for label in labels.values())
        click.echo("{label}: {share:.1%} ({low:.1%} to {high:.1%})".format(**row) + f", in the file {true_share:.1%}")


@main.command()
@click.option("--tweets", default=100_000, show_default=True)
def refit(tweets: int) -> None:
    """Time a run with 2,000 labels, read the worker's peak memory, and time labelling while it trains."""
    with installed() as goldfinch:
        embedded_study(goldfinch, tweets)
        goldfinch.serve(command="web")
        with client(goldfinch) as api:
            alone = statistics.median(answer(api, {}) for _ in range(100))
            goldfinch.start("worker", "--queue", "general")
            worker = goldfinch.start("worker", "--queue", "learning")
            click.echo(f"First run, with start-up and model selection: {train(api):.1f} s")
            times = []
            for _ in range(5):
                before = processor_seconds(worker)
                answer(api, {})
                times.append((train(api), processor_seconds(worker) - before))
            wall, processor = map(statistics.median, zip(*times, strict=True))
            ranked = api.get("model/").json()["tweet"]["ranked"]
            click.echo(
                f"Refit and re-rank {ranked:,} of {tweets:,}: {wall:.1f} s ({processor:.1f} s of processor time)"
            )
            waits = []
            for _ in range(100):
                api.post("runs/")  # Keeps a run waiting, so that the worker never rests.
                waits.append(answer(api, {}))
            busy = statistics.median(waits)
            click.echo(
                f"An answer: {1000 * alone:.1f} ms alone, {1000 * busy:.1f} ms during training ({busy / alone:.2f}x)"
            )
            click.echo(f"The worker's peak memory: {peak_megabytes(worker):,.0f} MB")


@main.command()
@click.option("--tweets", default=4000, show_default=True)
def workers(tweets: int) -> None:
    """Embed real tweets with one learning worker, and then with two."""
    rows = read("semeval/train.csv")[:tweets]
    for count in (1, 2):
        with installed() as goldfinch:
            load(goldfinch, ["id", "text", "label"], [*rows[:1], *(row | {"label": ""} for row in rows[1:])])
            goldfinch.serve(command="web")
            with client(goldfinch) as api:
                goldfinch.start("worker", "--queue", "general")
                team = [goldfinch.start("worker", "--queue", "learning") for _ in range(count)]
                wait_for(lambda: api.get("model/embedding/").json()["chunks"], 600)
                began = time.perf_counter()
                wait_for(lambda: not api.get("model/embedding/").json()["is_embedding"], 3600)
                seconds = time.perf_counter() - began
                split = " + ".join(f"{processor_seconds(worker):.0f}" for worker in team)
        click.echo(f"{count} worker(s): {len(rows):,} tweets in {seconds:.1f} s, {len(rows) / seconds:.0f} a second")
        click.echo(f"Processor time, with start-up: {split} s")


if __name__ == "__main__":
    main()
