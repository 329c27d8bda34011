"""One run: fit each level that has labels, record its figures, and line up what it is unsure of."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import asdict

from labeling.jobs.kinds import Progress
from labeling.models import Label, Run, Study
from labeling.queue.lineup import line_up_uncertain
from labeling.training.choosing import doubts_of, uncertain_tweets
from labeling.training.encoders import encoder_source
from labeling.training.figures import describe, describe_learning
from labeling.training.fitting import Fitted, fit, save_model
from labeling.training.levels import polarities_of
from labeling.training.material import Material
from labeling.training.runs import latest_model, next_number, prune_runs
from labeling.training.shares import describe_shares
from learning.classifier import SentimentClassifier
from learning.recipe import Recipe


def retrain(study: Study, labels: Sequence[Label], materials: Sequence[Material], progress: Progress) -> Run:
    """The new run, or the last one if it learned from the same material."""
    fingerprint = _fingerprint(study, labels, materials)
    newest = study.runs.order_by("number").last()
    if newest and newest.has_model and newest.fingerprint == fingerprint:
        return newest

    started = time.monotonic()
    run = Run(study=study, number=next_number(study), learner=study.learner, fingerprint=fingerprint, has_model=True)
    run.labels = [[label.pk, label.name] for label in labels]
    if encoder := next((material.encoder for material in materials if material.encoder), None):
        run.encoder, run.encoder_key = encoder_source(study.language), encoder.key
    previous = _comparable(latest_model(study), run)
    fits = {material.level: _fit_level(run, material, labels, previous, progress) for material in materials}
    progress("Choosing what to label next")
    tweet_ids = uncertain_tweets(study, fits, run.number)
    for level, fitted in fits.items():
        run.workings[level]["file"] = save_model(study, fitted, polarities_of(labels), run.number)
    run.seconds = time.monotonic() - started
    with study.locked():  # Whoever sees the run also sees its choices.
        run.save()
        line_up_uncertain(study, tweet_ids, run.number)
    prune_runs(study)
    return run


def _fit_level(
    run: Run, material: Material, labels: Sequence[Label], previous: Run | None, progress: Progress
) -> Fitted:
    study, level = run.study, material.level
    stored_recipe = previous.workings.get(level, {}).get("recipe") if previous else None
    recipe = Recipe(**stored_recipe) if stored_recipe else None
    fitted = fit(study, material, polarities_of(labels), recipe, progress)
    progress(f"Scoring the {level} model")
    run.workings[level] = {"doubts": doubts_of(fitted)}
    unchanged = None
    if isinstance(fitted.model, SentimentClassifier):
        run.workings[level]["recipe"] = asdict(fitted.model.recipe_)
        unchanged = previous.figures[level] if previous and fitted.model.recipe_ == recipe else None
    run.scores[level], figures = describe(fitted, labels)
    learning = describe_learning(fitted, run.scores[level], unchanged)
    run.figures[level] = figures | learning | describe_shares(study, fitted, labels)
    return fitted


def _comparable(previous: Run | None, run: Run) -> Run | None:
    """The run whose model selection this one may go on with."""
    return previous if previous and (previous.labels, previous.encoder_key) == (run.labels, run.encoder_key) else None


def _fingerprint(study: Study, labels: Sequence[Label], materials: Sequence[Material]) -> str:
    settings = [study.learner, study.language, study.asks_tweets, study.asks_targets]
    scheme = [(label.pk, label.name, label.polarity) for label in labels]
    sizes = list(study.imports.finished().order_by("pk").values_list("size", flat=True))
    entities = list(study.entities.order_by("pk").values_list("name", flat=True))
    digest = hashlib.sha256(repr([settings, scheme, sizes, entities]).encode())
    for material in materials:
        digest.update(f"{material.level} {material.encoder and material.encoder.key}".encode())
        for array in (material.labelled.rows, material.labelled.votes, material.labelled.cast, material.pool["key"]):
            digest.update(array.tobytes())
    return digest.hexdigest()
