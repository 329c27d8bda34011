"""Time exports of made-up votes, by command and through a running server. DATABASE_URL runs it on PostgreSQL."""

import csv
import os
import random
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import httpx

from benchmarks.intake import LABELS, made_up_texts
from labeling.gold.export.options import Format
from labeling.gold.rules import Rule
from tests.installation import Installation

OVERLAP, TEAM, ACCURACY = 3, 20, 0.7
# Up to this many votes, the server is asked several times.
SMALL, REPEATS = 30_000, 5


def write_votes(path: Path, size: int) -> Path:
    rng = random.Random(size)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "text", "annotator", "label"])
        for _, text in zip(range(-(-size // OVERLAP)), made_up_texts(rng), strict=False):
            id, truth = rng.randrange(10**18, 2 * 10**18), rng.choice(LABELS)
            for voter in rng.sample(range(TEAM), OVERLAP):
                rows.writerow([id, text, f"voter{voter}", truth if rng.random() < ACCURACY else rng.choice(LABELS)])
    return path


def time_command(goldfinch: Installation, *arguments: object) -> str:
    began, process = time.perf_counter(), goldfinch.start(*arguments)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(process.log.read_text())
    seconds, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    return f"{seconds:.2f} s ({cpu:.2f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB"


def time_download(api: httpx.Client, options: dict[str, str]) -> float:
    """Until the zip has arrived, through a job if the server starts one."""
    began, answer = time.perf_counter(), api.post("exports/", json=options).raise_for_status()
    if answer.status_code == httpx.codes.ACCEPTED:
        job = answer.json()
        while job["state"] in ("queued", "running"):
            time.sleep(0.1)
            job = api.get(f"jobs/{job['id']}/").raise_for_status().json()
        api.get(f"exports/{job['id']}/").raise_for_status()
    return time.perf_counter() - began


def measure(folder: Path, size: int, variants: list[dict[str, str]]) -> None:
    variables = {"DATABASE_URL": os.environ.get("DATABASE_URL", ""), "GOLDFINCH_ENCODER": "none"}
    goldfinch, study = Installation(folder / "home", **variables), f"gold-{time.time_ns()}"
    goldfinch.run("import", study, write_votes(folder / "votes.csv", size))
    headers = {"Authorization": f"Token {goldfinch.run('token', study, 'manager', '--role', 'manager').stdout.strip()}"}
    for options in variants:
        arguments = [f"--{name}={value}" for name, value in options.items()]
        taken = time_command(goldfinch, "export", study, folder / "export", *arguments)
        click.echo(f"{size:,} votes, command {' '.join(arguments)}: {taken}")
    try:
        goldfinch.serve()
        url = f"{goldfinch.url}/api/studies/{study}/"
        with httpx.Client(base_url=url, headers=headers, timeout=600, trust_env=False) as api:
            for options in variants:
                times = [time_download(api, options) for _ in range(REPEATS if size <= SMALL else 1)]
                spread = f"first {times[0]:.2f} s, median of {len(times)} {statistics.median(times):.2f} s"
                click.echo(f"{size:,} votes, server {' '.join(options.values())}: {spread}")
    finally:
        goldfinch.stop()


@click.command(help=__doc__)
@click.argument("sizes", type=int, nargs=-1)
@click.option("--format", "formats", type=click.Choice([str(one) for one in Format]), multiple=True, default=["jsonl"])
@click.option("--rule", "rules", type=click.Choice([str(one) for one in Rule]), multiple=True, default=["unanimous"])
def main(sizes: tuple[int, ...], formats: tuple[str, ...], rules: tuple[str, ...]) -> None:
    for size in sizes or (10_000, 1_000_000):
        with TemporaryDirectory() as folder:
            measure(Path(folder), size, [{"format": format, "rule": rule} for format in formats for rule in rules])


if __name__ == "__main__":
    main()
