"""Time `goldfinch import` into a study in which someone keeps labelling. DATABASE_URL runs it on PostgreSQL."""

import csv
import os
import random
import statistics
import string
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import click
import httpx

from tests.installation import Installation

LABELS = ["negative", "neutral", "positive"]
SECONDS_BETWEEN_ANSWERS = 0.1


def made_up_texts(rng: random.Random) -> Iterator[str]:
    """About 120 characters each, with handles, links and emoji. One in ten is a retweet, cut at 140."""
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 8))) for _ in range(20_000)]
    while True:
        for _ in range(9):
            start = rng.choice(["", "", f"@{rng.choice(words)} "])
            end = rng.choice([".", "!", " :)", " 🎉", f" #{rng.choice(words)}", f" https://t.co/{rng.choice(words)}"])
            text = f"{start}{' '.join(rng.choices(words, k=8)).title()}, {' '.join(rng.choices(words, k=10))}{end}"
            yield text
        retweet = f"RT @{rng.choice(words)}: {text}"
        yield retweet if len(retweet) <= 140 else retweet[:139] + "…"


def write_tweets(path: Path, size: int, labelled: bool) -> Path:
    rng = random.Random(size + labelled)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "text", "label"])
        for _, text in zip(range(size), made_up_texts(rng), strict=False):
            rows.writerow([rng.randrange(10**18, 2 * 10**18), text, rng.choice(LABELS) if labelled else ""])
    return path


def keep_labelling(url: str, token: str, stop: Event) -> list[float]:
    """How long each answer took. Any error ends the benchmark."""
    waits = []
    with httpx.Client(base_url=url, headers={"Authorization": f"Token {token}"}, timeout=60, trust_env=False) as api:
        card = api.post("next/").raise_for_status().json()
        while not stop.wait(SECONDS_BETWEEN_ANSWERS):
            began = time.perf_counter()
            answer = api.post("answers/", json={"card": card["card"], "label": "neutral"})
            card = answer.raise_for_status().json()["next"]
            waits.append(time.perf_counter() - began)
    return waits


def measure(folder: Path, size: int, labelled: bool) -> str:
    goldfinch = Installation(folder / "home", DATABASE_URL=os.environ.get("DATABASE_URL", ""))
    study, path, stop = f"intake-{time.time_ns()}", write_tweets(folder / "big.csv", size, labelled), Event()
    goldfinch.run("import", study, write_tweets(folder / "first.csv", 5000, labelled=False))
    token = goldfinch.run("token", study, "annotator1").stdout.strip()
    try:
        goldfinch.serve(command="web")
        with ThreadPoolExecutor() as pool:
            labelling = pool.submit(keep_labelling, f"{goldfinch.url}/api/studies/{study}/", token, stop)
            began, process = time.perf_counter(), goldfinch.start("import", study, path)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            stop.set()
    finally:
        goldfinch.stop()
    if status:
        raise click.ClickException(process.log.read_text())
    waits = [1000 * wait for wait in labelling.result()]
    return (
        f"{size:,} {'labelled' if labelled else 'unlabelled'} tweets: {seconds:.1f} s "
        f"({usage.ru_utime + usage.ru_stime:.1f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB. "
        f"{len(waits)} answers meanwhile: median {statistics.median(waits):.0f} ms, slowest {max(waits):.0f} ms."
    )


@click.command(help=__doc__)
@click.argument("sizes", type=int, nargs=-1)
@click.option("--labelled", is_flag=True, help="Give every tweet a finished label.")
def main(sizes: tuple[int, ...], labelled: bool) -> None:
    for size in sizes or (100_000, 1_000_000):
        with TemporaryDirectory() as folder:
            click.echo(measure(Path(folder), size, labelled))


if __name__ == "__main__":
    main()
