"""Check alpha and its interval against known answers, and time the agreement and review pages at 300,000 votes.

GOLDFINCH_DATA names the public votes. DATABASE_URL runs `speed` on PostgreSQL.
"""

import csv
import os
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.simulated_studies import Design, alphas_with_a_model, coverage, entity_coverage, replay
from labeling.agreement.levels import three_levels
from labeling.agreement.table import VoteRow, table_of
from tests.installation import Installation

DESIGNS = {
    "50 tweets": Design(50, 0.8),
    "100 tweets": Design(100, 0.8),
    "1,000 tweets": Design(1000, 0.8),
    "200 tweets, low agreement": Design(200, 0.5),
    "200 tweets, high agreement": Design(200, 0.93),
    "200 tweets, 2 votes each": Design(200, 0.8, overlap=2),
    "200 tweets, 5 votes each with 40% missing": Design(200, 0.8, overlap=5, missing=0.4),
    "300 tweets, 90% one label": Design(300, 0.8, shares=(0.9, 0.06, 0.04)),
    "100 tweets with 3 targets each": Design(100, 0.8, targets=3),
}
REFERENCE_ALPHAS = {"debate": 0.356089, "weather": 0.288607, "weather300": 0.520895}


def public_rows(name: str) -> list[dict[str, str]]:
    with (Path(os.environ["GOLDFINCH_DATA"]) / "votes" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def public_alpha(name: str) -> float:
    rows = [VoteRow(row["id"], None, row["annotator"], row["label"]) for row in public_rows(name)]
    return three_levels(table_of(rows, sorted({row.label for row in rows if row.label})))["tweet"]["alpha"]


def replay_weather(replays: int, overlap: int | None = None) -> tuple[float, float]:
    votes = defaultdict(list)
    for row in public_rows("weather300"):
        votes[row["id"]].append(row["label"])
    return replay(votes, {row["id"]: row["label"] for row in public_rows("weather300-truth")}, replays, overlap)


def reference() -> None:
    for name, expected in REFERENCE_ALPHAS.items():
        click.echo(f"alpha of {name}: {public_alpha(name):.6f}; the krippendorff package gives {expected}")


def intervals() -> None:
    for name, design in DESIGNS.items():
        click.echo(f"{name}: the interval held alpha {design.alpha:.3f} in {coverage(design, 1000):.1%} of 1,000")
    covered = entity_coverage(Design(400, 0.8), 60, 1000)
    click.echo(f"entity level, 400 targets of 60 entities: the interval held the mean alpha in {covered:.1%} of 1,000")


def bias() -> None:
    design = Design(5000, 0.8)
    for name, alphas in zip(("headline", "all tweets"), alphas_with_a_model(design, 1000, 1000), strict=True):
        error = alphas.std() / np.sqrt(len(alphas))
        click.echo(
            f"{name}: mean alpha {alphas.mean():.4f} (standard error {error:.4f}); the truth is {design.alpha:.4f}"
        )


def demand() -> None:
    for overlap in (None, 3, 5, 6, 7):
        accuracy, votes = replay_weather(200, overlap)
        click.echo(
            f"{f'overlap {overlap}' if overlap else 'on demand'}: {accuracy:.1%} right, {votes:.2f} votes a tweet"
        )


def speed() -> None:
    with TemporaryDirectory() as home:
        installation = Installation(home, DATABASE_URL=os.environ.get("DATABASE_URL", ""), GOLDFINCH_ENCODER="none")
        installation.run("migrate")
        click.echo(installation.python("from benchmarks.agreement_speed import measure; measure()"))


PARTS = {part.__name__: part for part in (reference, intervals, bias, demand, speed)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    for part in parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
