"""Model selection: chooses a recipe by cross-validation on the study's own labels."""

import numpy as np

from learning.calibration import calibrated, fit_calibration
from learning.folds import Folds
from learning.recipe import STEPS

# Fewer labels than this cannot tell one recipe from another, so the starting weights stand.
MIN_LABELS = 30
WITH_ENCODER = {
    "encoder": 0.4,
    "neighbours": 2.0,
    "words": 0.5,
    "characters": 0.3,
    "lexicon": 0.04,
    "anchors": 0.03,
    "pool_lexicon": 0.015,
}
WITHOUT_ENCODER = {"words": 1.0, "characters": 1.0, "lexicon": 0.08}
POLARITY_PRIOR = 0.15
SELF_TRAINING = 0.1
VIEW_GROUPS = (("encoder", "neighbours"), ("words", "characters"))
RESCALING = 3

Weights = dict[str, float]


def starting_weights(folds: Folds) -> Weights:
    weights = dict(WITH_ENCODER if "encoder" in folds.views else WITHOUT_ENCODER)
    if any(folds.polarities):
        weights["polarity_prior"] = POLARITY_PRIOR
    return weights | {"self_training": 0.0}


def choose_weights(folds: Folds) -> tuple[Weights, dict[str, float]]:
    """The weights, and by how much each step that was tested lowers the held-out log loss. A step stays if it does."""
    weights = starting_weights(folds)
    gains: dict[str, float] = {}
    if len(folds.shares) < MIN_LABELS:
        return weights, gains
    losses = _losses(folds, weights)
    for views in VIEW_GROUPS:
        if views[0] in weights:
            weights, losses = _rescale(folds, weights, losses, views)
    for step in STEPS:
        if step in weights and (step != "self_training" or folds.unlabelled):
            trial = weights | {step: 0.0 if weights[step] else SELF_TRAINING}
            trial_losses = _losses(folds, trial)
            improvement = float((losses - trial_losses).mean())
            gains[step] = -improvement if weights[step] else improvement
            if improvement > 0:
                weights, losses = trial, trial_losses
    return weights, gains


def _rescale(folds: Folds, weights: Weights, losses: np.ndarray, views: tuple[str, ...]) -> tuple[Weights, np.ndarray]:
    """Weigh some views more or less, if that gains over a standard error. A smaller gain may be luck."""
    for factor in (RESCALING, 1 / RESCALING):
        trial = weights | {name: weights[name] * factor for name in views}
        trial_losses = _losses(folds, trial)
        gains = losses - trial_losses
        if gains.mean() > gains.std() / np.sqrt(len(gains)):
            return trial, trial_losses
    return weights, losses


def _losses(folds: Folds, weights: Weights) -> np.ndarray:
    held_out = folds.fit(weights).held_out
    probabilities = calibrated(held_out, fit_calibration(held_out, folds.shares))
    return -(folds.shares * np.log(probabilities)).sum(axis=1)
