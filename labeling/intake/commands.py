import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from django.db import transaction

from labeling.intake.tasks import import_files
from labeling.intake.uploads import name_for
from labeling.jobs.running import run_now
from labeling.jobs.terminal import TerminalProgress
from labeling.models import Import, Study
from labeling.reading.choices import Choices
from labeling.reading.options import reading_options
from labeling.reading.records import LeftOut
from labeling.studies.lifecycle import RANGES, change_study, create_study, find_study
from labeling.studies.scheme import DEFAULT_LABELS

ROWS_SHOWN = 50


@click.command("import")
@click.argument("study")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@reading_options
@click.option("--gold", multiple=True, metavar="COL", help="Finished labels, beside the votes.")
@click.option("--tweet-label", multiple=True, metavar="COL", help="The tweet's labels, beside its targets'.")
@click.option("--ignore-labels", is_flag=True, help="Import the tweets without the file's labels.")
@click.option("--language", help="The study's language, such as en.")
@click.option("--overlap", type=click.IntRange(*RANGES["overlap"]), help="Annotators for each question.")
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def import_(study: str, files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Add the tweets, targets and labels in each FILE to STUDY, which is created if needed."""
    settings = {name: value for name in ("language", "overlap") if (value := options.pop(name)) is not None}
    choices = Choices.from_command(**options)
    source = import_paths(study, list(files), choices, **settings)
    _print_remarks(source)
    counts = {key: source.report[key] for key in ("tweets", "votes", "skipped")}
    click.echo(json.dumps(counts) if as_json else _summary(source))


def import_paths(study_name: str, paths: list[Path], choices: Choices, **settings: Any) -> Import:
    """Import now, in this process. A study made for an import that fails goes with it."""
    with transaction.atomic():
        found = find_study(study_name)
        study = found or create_study(study_name, None, labels=choices.labels or DEFAULT_LABELS, **settings)
        _try_settings(study, settings)
        name = name_for([path.resolve().name for path in paths])
        source = study.imports.create(name=name, state=Import.State.LOADING, choices=asdict(choices))
    params: dict[str, Any] = {
        "source": source.pk,
        "paths": [str(path.absolute()) for path in paths],
        "is_new_study": not found,
    }
    try:
        run_now(import_files, study, show=TerminalProgress(), **params)
    except (Exception, KeyboardInterrupt):
        study.imports.filter(pk=source.pk, job=None).delete()
        if not found and not study.imports.exists():
            study.delete()
        raise
    study.refresh_from_db()
    change_study(study, None, **settings)
    return study.imports.get(pk=source.pk)


def _try_settings(study: Study, settings: dict[str, Any]) -> None:
    """Refuse a bad setting before the import; it is applied only after."""
    with transaction.atomic():
        change_study(Study.objects.get(pk=study.pk), None, **settings)
        transaction.set_rollback(True)


def _print_remarks(source: Import) -> None:
    for line in source.report["columns"]:
        click.echo(line, err=True)
    for row in source.left_out.order_by("pk")[:ROWS_SHOWN]:
        click.echo(LeftOut(row.line, row.reason).in_words(row.file), err=True)
    if (more := source.report["skipped"] - ROWS_SHOWN) > 0:
        click.echo(f"{more:,} more rows were left out. The Import page and the API list them all.", err=True)
    for note in source.report["notes"]:
        click.echo(note, err=True)


def _summary(source: Import) -> str:
    return (
        "Added to {study}: {tweets:,} tweets ({copies:,} of them near-duplicates), {targets:,} targets, "
        "{votes:,} votes, {decisions:,} decisions. Rows already there: {already_there:,}. Left out: {skipped:,}."
    ).format(study=source.study.slug, **source.report)
