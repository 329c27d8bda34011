"""A run as the API, the commands and the pages give it."""

from typing import Any

from labeling.agreement.headline import gaps_in
from labeling.models import Run
from labeling.training.encoders import encoder_source, encoder_status
from labeling.training.levels import Level
from labeling.training.runs import levels_of
from learning.methods import DEFAULT

Json = dict[str, Any]
SHARES = ("shares", "entities")


def figures_of(run: Run, level: Level) -> Json:
    """A skip starts no run, so the gaps in the sample are counted now."""
    return run.figures[level] | gaps_in(run.study, level, run.scores[level]["basis"])


def run_report(run: Run) -> Json:
    """A level without a model is None."""
    levels = {
        level.value: run.scores[level]
        | {key: value for key, value in figures_of(run, level).items() if key not in SHARES}
        for level in levels_of(run)
    }
    about = {"number": run.number, "learner": run.learner, "encoder": run.encoder, "encoder_note": encoder_note(run)}
    return about | dict.fromkeys(level.value for level in Level) | levels


def shares_report(run: Run) -> Json:
    report: Json = {"run": run.number, "drawn": bool(run.study.draw), **dict.fromkeys(level.value for level in Level)}
    for level in levels_of(run):
        figures = figures_of(run, level)
        context = {key: figures[key] for key in ("skipped", "unfinished", "entities")}
        report[level] = {"basis": run.scores[level]["basis"], **figures["shares"], **context}
    return report


def encoder_note(run: Run) -> str:
    """Why the run did without the encoder, if it did."""
    wanting = [level for level in levels_of(run) if level == Level.TARGET or run.learner == DEFAULT]
    if all(run.scores[level]["uses_encoder"] for level in wanting):
        return ""
    status = encoder_status(run.study)
    if not encoder_source(run.study.language):
        reason = "GOLDFINCH_ENCODER turns the encoder off."
    elif status and status.problem:
        reason = f"The encoder is tried again after each run. {status.problem}"
    else:
        reason = "The encoder joins in once the labelled tweets and a working set are embedded."
    return f"This run used lexicon and n-gram features only. {reason}"
