import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from labeling.compare.held_out import read_files
from labeling.compare.learners import NAMES
from labeling.compare.planning import SURVEY_SHARES, plan_comparison
from labeling.compare.report import report
from labeling.compare.running import run_comparison
from labeling.compare.tables import as_csv, as_latex, as_text, table
from labeling.errors import Refusal
from labeling.jobs.terminal import TerminalProgress, tell
from labeling.reading.choices import Choices
from labeling.reading.options import reading_options
from labeling.studies.lifecycle import require_study
from learning.methods import nltk_data

FORMATS = {"text": as_text, "csv": as_csv, "latex": as_latex}


@click.command()
@click.argument("study")
@click.option(
    "--test",
    "tests",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="FILE",
    help="Score on this labelled file, in place of cross-validation.",
)
@click.option("--share", "shares", multiple=True, type=float, metavar="0.05", help="Learn from this share of labels.")
@click.option("--curve", is_flag=True, help="Learn from 1, 5, 10, 20, 40 and 100% of the labels.")
@click.option("--method", "names", multiple=True, type=click.Choice(NAMES), help="Only this method.")
@reading_options
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="text", help="How to print the table.")
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON, in points.")
def compare(
    study: str,
    tests: tuple[Path, ...],
    shares: tuple[float, ...],
    curve: bool,
    names: tuple[str, ...],
    form: str,
    as_json: bool,
    **reading: Any,
) -> None:
    """Score the default learner and the papers' methods on the labelled tweets of STUDY."""
    found = require_study(study)
    held_out = read_files(found, tests, Choices.from_command(**reading), tell)
    planned = plan_comparison(found, names, shares + SURVEY_SHARES * curve, held_out)
    for name, obstacle in planned.obstacles.items():
        click.echo(f"The method {name} is unavailable. {obstacle}", err=True)
    if planned.withheld:
        click.echo(f"{planned.withheld:,} labelled tweets are also in a test file, and are not learned from.", err=True)
    if planned.basis == "all":
        click.echo("The random sample is too small, so all labelled tweets are scored: not representative.", err=True)
    comparison = run_comparison(planned, TerminalProgress())
    click.echo(json.dumps(report(comparison)) if as_json else FORMATS[form](table(comparison)), nl=as_json)


@click.command("fetch-nltk")
def fetch_nltk() -> None:
    """Download the NLTK data that some of the papers' methods need."""
    if find_spec("nltk") and not nltk_data.fetch():
        raise Refusal("NLTK could not download its data. Check the network, or name a copy in NLTK_DATA.")
    if obstacle := nltk_data.obstacle():
        raise Refusal(obstacle)
    click.echo("NLTK's data is in place.", err=True)
