from pathlib import Path
from typing import Any

import click

from labeling.errors import Refusal
from labeling.gold.export.exporting import export_to_folder, gold_in_words
from labeling.gold.export.options import EXPORT_CONTENTS, MAX_SEED, Format, Options
from labeling.gold.releases.making import delete_release, require_empty, unpack_release
from labeling.gold.releases.verifying import verify_release
from labeling.gold.rules import Rule
from labeling.gold.tasks import release_job
from labeling.jobs.running import run_now
from labeling.jobs.terminal import TerminalProgress
from labeling.models import Release, Study
from labeling.studies.lifecycle import require_study


def _choice(name: str, values: Any, help: str) -> Any:
    """The first value is the default."""
    words = [str(value) for value in values]
    return click.option(name, type=click.Choice(words, False), default=words[0], show_default=True, help=help)


_rule = _choice("--rule", Rule, "How votes become gold. A decision overrides every rule.")
_ids_only = click.option("--ids-only", is_flag=True, help="Write no tweet text and no names, for sharing.")
_names = click.option("--names", is_flag=True, help="Name the annotators instead of giving pseudonyms.")


@click.command()
@click.argument("study")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@_choice("--format", Format, "The format of the tables.")
@_rule
@_choice("--contents", EXPORT_CONTENTS, "The whole study, only its labelled tweets, or the gold without votes.")
@click.option("--exact", is_flag=True, help="In CSV, do not guard cells that a spreadsheet would run as formulas.")
@_ids_only
@_names
@click.option("--force", is_flag=True, help="Replace files in DIR that an earlier export did not leave there.")
def export(study: str, folder: Path, force: bool, **options: Any) -> None:
    """Write STUDY's gold and votes to DIR, in place of any earlier export there."""
    written = export_to_folder(require_study(study), Options(**options), folder, TerminalProgress(), force=force)
    click.echo(f"Wrote {gold_in_words(written)} to {folder}.")
    if missing := written.summary["missing"]:
        click.echo(missing, err=True)


@click.command()
@click.argument("study")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@_rule
@_ids_only
@_names
@click.option("--seed", type=click.IntRange(0, MAX_SEED), default=0, show_default=True, help="For the splits.")
@click.option("--number", type=int, metavar="N", help="Write release N to DIR, instead of making a new one.")
@click.option("--delete", type=int, metavar="N", help="Delete release N, instead of making a new one.")
def release(study: str, folder: Path | None, number: int | None, delete: int | None, **options: Any) -> None:
    """Freeze STUDY's gold as its next numbered release, and copy that to DIR if one is given."""
    found = require_study(study)
    if delete is not None:
        delete_release(_require_release(found, delete), None)
        click.echo(f"Deleted release {delete}.")
        return
    if folder:
        require_empty(folder)
    if number is None:
        number = run_now(release_job, found, show=TerminalProgress(), **options)["number"]
    frozen = _require_release(found, number)
    if folder:
        unpack_release(frozen, folder)
        click.echo(f"Wrote release {number} to {folder}.")
    else:
        click.echo(f"Release {number} is stored. `goldfinch release {found.slug} DIR --number {number}` writes it out.")
    click.echo(f"Fingerprint: {frozen.fingerprint}")


def _require_release(study: Study, number: int) -> Release:
    kept = {release.number: release for release in Release.objects.kept().filter(study=study).order_by("number")}
    if number not in kept:
        raise Refusal(f"{study.slug} has no release {number}. It has: {', '.join(map(str, kept)) or 'none'}.")
    return kept[number]


@click.command()
@click.argument("path", metavar="RELEASE", type=click.Path(exists=True, path_type=Path))
@click.option("--fingerprint", default="", help="The fingerprint that the release's authors published.")
def verify(path: Path, fingerprint: str) -> None:
    """Recompute the checksums, gold, splits and alphas of RELEASE, a folder or a zip. Fails on any change."""
    figures = verify_release(path, fingerprint)
    click.echo(f"Release {figures['number']} is intact: its checksums, gold, splits and alphas all match.")
    for level, estimate in figures["alpha"].items():
        click.echo(f"Alpha, {level}: " + ("undefined" if estimate["alpha"] is None else f"{estimate['alpha']:.3f}"))
    click.echo(f"Fingerprint: {figures['fingerprint']}")
