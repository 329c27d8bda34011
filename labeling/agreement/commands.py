import json
from typing import Any

import click

from labeling.agreement.headline import current_headline
from labeling.studies.lifecycle import require_study


@click.command()
@click.argument("study")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def agreement(study: str, as_json: bool) -> None:
    """Print Krippendorff's alpha for tweets, targets and entities, as of now."""
    levels = current_headline(require_study(study))
    click.echo(json.dumps(levels) if as_json else "\n".join(_describe(*level) for level in levels.items()))


def _describe(name: str, level: dict[str, Any]) -> str:
    if level["alpha"] is None:
        return f"{name}: undefined. {level['reason']}"
    basis = "the random sample" if level["basis"] == "sample" else "all tweets (not representative)"
    lines = [
        f"{name}: {_interval(level)}",
        f"{level['units']:,} units from {basis}; {level['skipped']:,} skipped, {level['unfinished']:,} unfinished.",
        level["sentence"],
    ]
    if "ordinal" in level:
        lines.append(f"Ordinal: {_interval(level['ordinal'])}")
    return "\n  ".join(lines)


def _interval(figure: dict[str, float]) -> str:
    return "{alpha:.3f} (95% interval {low:.3f} to {high:.3f})".format_map(figure)
