import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from labeling.entities import tasks
from labeling.entities.catalogue import add_entities
from labeling.entities.discovery import MAX_PROPOSALS, SAMPLE, SAMPLE_RANGE
from labeling.entities.lists import read_entries
from labeling.entities.proposals import accept_proposals
from labeling.entities.recipe import LIMITS, Recipe
from labeling.jobs.running import run_now
from labeling.jobs.terminal import TerminalProgress
from labeling.models import Study
from labeling.reading.choices import Choices
from labeling.reading.options import file_options
from labeling.studies.lifecycle import require_study

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


@click.command()
@click.argument("study")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@file_options
@json_option
def entities(study: str, file: Path, as_json: bool, **reading: Any) -> None:
    """Add the entities in FILE (columns entity, concept, aliases) to STUDY, and find their targets."""
    found_in = require_study(study)
    listed = len(add_entities(found_in, read_entries(file, Choices(**reading)), None))
    targets = _match(found_in)
    summary = f"{listed:,} entities listed, {targets:,} new targets found."
    click.echo(json.dumps({"entities": listed, "targets": targets}) if as_json else summary)


@click.command()
@click.argument("study")
@click.option("--sample", type=click.IntRange(*SAMPLE_RANGE), default=SAMPLE, show_default=True, help="Tweets to read.")
@click.option("--no-model", is_flag=True, help="Propose from capitals and tags alone.")
@click.option("--accept", type=click.IntRange(0, MAX_PROPOSALS), default=0, metavar="N", help="Accept the first N.")
@json_option
def discover(study: str, sample: int, no_model: bool, accept: int, as_json: bool) -> None:
    """Propose entities from a sample of STUDY's tweets, most frequent first."""
    found_in = require_study(study)
    result = run_now(tasks.discover, found_in, show=TerminalProgress(), sample=sample, use_model=not no_model)
    if result["note"]:
        click.echo(f"Proposed from the text alone. {result['note']}", err=True)
    proposals = list(found_in.proposals.filter(rejected=False).order_by("pk"))
    rows = [{"entity": p.name, "concept": p.concept, "aliases": p.aliases, "count": p.count} for p in proposals]
    if proposals[:accept]:
        accept_proposals(found_in, proposals[:accept], None)
        _match(found_in)
    lines = [f"{row['count']:>7,}  {row['concept']:<13} {row['entity']}" for row in rows]
    click.echo(json.dumps(result | {"proposals": rows}) if as_json else "\n".join(lines) or "Nothing new to propose.")


def _recipe_option(name: str, purpose: str) -> Callable[..., Any]:
    allowed, default = click.IntRange(0, LIMITS[name]), getattr(Recipe, name)
    return click.option(f"--{name.replace('_', '-')}", type=allowed, default=default, show_default=True, help=purpose)


@click.command()
@click.argument("study")
@_recipe_option("concepts", "How many of the most mentioned concepts.")
@_recipe_option("frequent", "Most frequent entities of each concept.")
@_recipe_option("mid_frequent", "Mid-frequent entities of each concept.")
@_recipe_option("per_entity", "Tweets for each entity.")
@_recipe_option("without_entities", "Tweets that mention no entity.")
@_recipe_option("seed", "The same seed gives the same draw.")
@click.option("--preview", is_flag=True, help="Show the draw without making it.")
@click.option("--clear", is_flag=True, help="Serve from all tweets again.")
@json_option
def draw(study: str, preview: bool, clear: bool, as_json: bool, **recipe: int) -> None:
    """Choose which of STUDY's tweets get labelled, by STS-Gold's recipe."""
    if clear and preview:
        raise click.UsageError("Give --preview or --clear, not both.")
    if clear:
        run_now(tasks.undraw, require_study(study))
        click.echo("null" if as_json else "The draw is cleared.")
        return
    account = run_now(tasks.preview_draw if preview else tasks.draw, require_study(study), None, show=None, **recipe)
    click.echo(json.dumps(account) if as_json else _as_table(account, preview))


def _as_table(account: dict[str, Any], preview: bool) -> str:
    lines = [
        f"{row['drawn']:>7,} of {row['tweets']:<9,} {row['band']:<13} {row['concept']:<15} {row['entity']}"
        for row in account["entities"]
    ]
    total = f"{'Would draw' if preview else 'Drew'} {account['drawn']:,} of {account['pool']:,} tweets."
    return "\n".join([*lines, f"{account['without_entities']:>7,} without an entity", total])


def _match(study: Study) -> int:
    return run_now(tasks.match, study, show=TerminalProgress())["targets"]
