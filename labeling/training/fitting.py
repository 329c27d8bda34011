"""Fit one level's model, and keep it in storage as plain arrays."""

import io
from dataclasses import dataclass

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from labeling.jobs.kinds import Progress
from labeling.models import Run, Study
from labeling.training.levels import Level
from labeling.training.material import Material, uses_default_learner
from labeling.training.paper_learner import PaperLearner
from labeling.training.passages import read_passages
from labeling.training.vectors import read_examples
from learning.classifier import SentimentClassifier
from learning.examples import Examples
from learning.methods import DEFAULT
from learning.recipe import Recipe
from learning.scheme import Polarities

Model = SentimentClassifier | PaperLearner


@dataclass(frozen=True)
class Fitted:
    material: Material
    model: Model
    # The labelled rows and then the pool's unlabelled ones.
    examples: Examples
    # For the first of those, which the fit saw. A labelled row's probabilities are out of fold.
    keys: np.ndarray
    votes: np.ndarray
    held_out: np.ndarray

    @property
    def labelled_held_out(self) -> np.ndarray:
        return self.held_out[: len(self.material.labelled)]

    def probabilities_of(self, keys: np.ndarray) -> np.ndarray:
        order = np.argsort(self.keys)
        return self.held_out[order[np.searchsorted(self.keys, keys, sorter=order)]]


def fit(study: Study, material: Material, polarities: Polarities, recipe: Recipe | None, progress: Progress) -> Fitted:
    labelled, unlabelled, level = material.labelled, material.unlabelled, material.level
    keys = np.concatenate([labelled.keys, unlabelled["key"]])
    examples = read_examples(study, level, keys, material.encoder, progress)
    count = len(np.union1d(labelled.keys, material.predicted["key"]))
    votes = np.pad(labelled.votes, ((0, count - len(labelled)), (0, 0)))
    groups = np.concatenate([labelled.groups, unlabelled["group"]])[:count]
    progress(f"Training on {len(labelled):,} labelled {level}s")
    model: Model
    if uses_default_learner(study, level):
        model = SentimentClassifier(polarities, study.language, recipe).fit(examples[:count], votes, groups)
        held_out = model.held_out_
    else:
        model = PaperLearner(study.learner, polarities, study.language).fit(examples.texts[:count], votes)
        held_out = model.held_out(examples.texts[:count], votes, groups)
    return Fitted(material, model, examples, keys[:count], votes, held_out)


def save_model(study: Study, fitted: Fitted, polarities: Polarities, number: int) -> str:
    """A paper's method has no format but pickle, so what it was fitted on is stored in its place."""
    content = io.BytesIO()
    if isinstance(fitted.model, SentimentClassifier):
        fitted.model.save(content)
    else:
        np.savez(content, keys=fitted.keys, votes=fitted.votes, polarities=np.array(polarities, float))
    name = f"models/{study.pk}/{number}-{fitted.material.level}.npz"
    return default_storage.save(name, ContentFile(content.getvalue()))


def load_model(run: Run, level: Level) -> Model:
    with default_storage.open(run.workings[level]["file"]) as file:
        content = io.BytesIO(file.read())
    if level == Level.TARGET or run.learner == DEFAULT:
        return SentimentClassifier.load(content)
    with np.load(content, allow_pickle=False) as stored:
        polarities = [None if np.isnan(sign) else int(sign) for sign in stored["polarities"]]
        learner = PaperLearner(run.learner, polarities, run.study.language)
        return learner.fit(read_passages(level, stored["keys"]), stored["votes"])
