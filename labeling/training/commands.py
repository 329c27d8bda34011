import csv
import io
import json
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

import click

from labeling.errors import Refusal
from labeling.gold.export.guard import guard_row
from labeling.jobs.running import run_now
from labeling.jobs.terminal import TerminalProgress, tell
from labeling.models import Event, Job, Run, Study
from labeling.reading.choices import NO_COLUMN, Choices
from labeling.reading.options import reading_options
from labeling.reading.records import LeftOut
from labeling.studies.lifecycle import require_study
from labeling.training import tasks
from labeling.training.encoders import use_every_core
from labeling.training.reports import encoder_note, run_report, shares_report
from labeling.training.runs import latest_model, levels_of
from learning.methods import DEFAULT

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NO_LABELS: dict[str, Any] = {"ignore_labels": True, "annotator": NO_COLUMN}
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@click.argument("study")
@json_option
def train(study: str, as_json: bool) -> None:
    """Train STUDY's model now, embedding only the labelled tweets and a working set."""
    run = _train(require_study(study))
    if as_json:
        click.echo(json.dumps(run_report(run)))
        return
    for level in levels_of(run):
        scores = run.scores[level]
        basis = "in the random sample" if scores["basis"] == "sample" else "that are not representative"
        verdict = "Their labels are too alike to score it on."
        if scores["f1"] is not None:
            f1, low, high = (100 * scores[name] for name in ("f1", "low", "high"))
            verdict = f"F1 is {f1:.1f} ({low:.1f} to {high:.1f}) on {scores['questions']:,} {basis}."
        click.echo(f"Run {run.number} learned from {scores['labelled']:,} {level}s. {verdict}")
        for row in run.figures[level]["labels"]:
            if row["examples"] < 2:
                click.echo(f'The label "{row["label"]}" has {"one" if row["examples"] else "no"} example.', err=True)


def _train(study: Study) -> Run:
    use_every_core()
    number = run_now(tasks.train, study, show=TerminalProgress(), wait=True)["run"]
    if number is None:
        raise Refusal(f"{study} has no labels to learn from. Label some tweets, or import a file with labels.")
    run = study.runs.get(number=number)
    if note := encoder_note(run):
        click.echo(note, err=True)
    return run


@click.command()
@click.argument("study")
@click.argument("file", type=FILE, required=False)
@reading_options
def predict(study: str, file: Path | None, **reading: Any) -> None:
    """Print id,label,confidence for each row of FILE, or the model's label for all of STUDY without one."""
    from labeling.reading.tweets import read_rows
    from labeling.training.every_tweet import write_predictions
    from labeling.training.predicting import passage_of, predict_passages

    use_every_core()
    found, progress = require_study(study), TerminalProgress()
    if file is None:
        write_predictions(_current_model(found), _csv_output(), progress)
        Event.record(found, None, "export", "Printed the model's predictions on every tweet.")
        return
    ids, passages = [], {}
    for row, reader in read_rows(file, Choices.from_command(**reading | _NO_LABELS), None):
        id = row.cells.get(reader.roles.id, "")
        if isinstance(row, LeftOut):
            tell(row.in_words(reader.table.name))
            ids.append(id)
        else:
            passages[len(ids)] = passage_of(row.text, row.target, row.spans)
            ids.append(id if id.strip() else row.id)
    if ids and not passages:
        raise Refusal(f"No row of {file.name} can be used.")
    _current_model(found)
    _, predictions = predict_passages(found, list(passages.values()), progress)
    writer = csv.writer(_csv_output(), lineterminator="\n")
    writer.writerow(["id", "label", "confidence"])
    for place, id in enumerate(ids):
        prediction = next(predictions) if place in passages else None
        writer.writerow([_inert(id), *((_inert(prediction.label), prediction.confidence) if prediction else ("", ""))])


def _current_model(study: Study) -> Run:
    """Trains first, unless the study is as the last finished training found it."""
    is_current = study.jobs.filter(kind=tasks.train.name, state=Job.State.DONE, revision=study.revision).exists()
    return (latest_model(study) if is_current else None) or _train(study)


def _inert(cell: str) -> str:
    """This output has no column to flag a guard, so a signed number, which no spreadsheet runs, stays exact."""
    return cell if re.fullmatch(r"[+-][0-9]+", cell) else guard_row([cell])[0]


def _csv_output() -> TextIO:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    return sys.stdout


@click.command()
@click.argument("study")
@json_option
def shares(study: str, as_json: bool) -> None:
    """Print each label's share of STUDY and of each entity, with 95% intervals. Trains first if the labels changed."""
    report = shares_report(_train(require_study(study)))
    if as_json:
        click.echo(json.dumps(report))
        return
    for level in filter(report.get, ("tweet", "target")):
        found = report[level]
        caveat = "" if found["basis"] == "sample" else ", not representative"
        for title, part in [(f"All {level}s", found), *((entity["entity"], entity) for entity in found["entities"])]:
            click.echo(f"{title}: {part['size']:,}, of which {part['sampled']:,} sampled{caveat}")
            for row in part["labels"]:
                click.echo(f"  {row['label']:<16}{row['share']:7.1%}  ({row['low']:.1%} to {row['high']:.1%})")


def _budgets(context: click.Context, option: click.Parameter, value: str) -> list[int | None]:
    words = [word.strip().lower() for word in value.split(",")]
    if not all(word == "all" or (word.isdecimal() and int(word) > 0) for word in words):
        raise click.BadParameter("Give numbers of labels, or all, with commas between them: 113,567,all.")
    return [None if word == "all" else int(word) for word in words]


@click.command()
@click.argument("pool", type=FILE)
@click.argument("more_tests", metavar="", nargs=-1, type=FILE)
@click.option(
    "--test", "tests", metavar="FILE...", multiple=True, required=True, type=FILE, help="Labelled test files."
)
@click.option("--budgets", default="113,567,all", show_default=True, callback=_budgets, help="Numbers of labels.")
@click.option("--seeds", default=5, show_default=True, type=click.IntRange(1, 1000), help="Replays to average.")
@click.option("--language", default="en", show_default=True)
@click.option("--method", default=DEFAULT, show_default=True, help="One of the papers' methods, by name.")
@reading_options
@json_option
def simulate(
    pool: Path,
    more_tests: tuple[Path, ...],
    tests: tuple[Path, ...],
    budgets: list[int | None],
    seeds: int,
    language: str,
    method: str,
    as_json: bool,
    **reading: Any,
) -> None:
    """Replay the labelling loop with POOL's labels as the annotator, beside a random-only arm."""
    from labeling.training.simulating import simulate_files

    use_every_core()
    paths, choices = [pool, *tests, *more_tests], Choices.from_command(**reading)
    curve = simulate_files(paths, choices, budgets, seeds, language, method, TerminalProgress(), tell)
    if as_json:
        click.echo(json.dumps({"curve": [asdict(point) for point in curve]}))
        return
    click.echo(f"{'labels':>8}{'F1':>8}{'random':>8}")
    for point in curve:
        click.echo(f"{point.labels:>8,}{point.f1:>8.1f}{point.random_f1:>8.1f}")
