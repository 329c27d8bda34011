"""Model selection: chooses a recipe by cross-validation on the study's own labels."""

from collections.abc import Mapping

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
# A change of weight must gain this many standard errors, or it is taken for luck.
EVIDENCE = 1.0


def starting_weights(folds: Folds) -> dict[str, float]:
    weights = dict(WITH_ENCODER if "encoder" in folds.views else WITHOUT_ENCODER)
    if any(folds.polarities):
        weights["polarity_prior"] = POLARITY_PRIOR
    return weights | {"self_training": 0.0}


def choose_weights(folds: Folds) -> tuple[dict[str, float], dict[str, float]]:
    """The weights, and by how much each step that was tested lowers the held-out log loss."""
    weights, gains = starting_weights(folds), {}
    if len(folds.shares) < MIN_LABELS:
        return weights, gains
    losses = _losses(folds, weights)
    for names in (("encoder", "neighbours"), ("words", "characters")):
        for factor in (3, 1 / 3) if names[0] in weights else ():
            trial = weights | {name: weights[name] * factor for name in names}
            trial_losses = _losses(folds, trial)
            if _is_clear_gain(losses - trial_losses):
                weights, losses = trial, trial_losses
                break
    for step in STEPS:
        if step not in weights or (step == "self_training" and not folds.unlabelled):
            continue
        trial = weights | {step: 0.0 if weights[step] else SELF_TRAINING}
        trial_losses = _losses(folds, trial)
        gains[step] = float((trial_losses - losses).mean()) * (1 if weights[step] else -1)
        if _is_clear_gain(losses - trial_losses):
            weights, losses = trial, trial_losses
    return weights, gains


def _losses(folds: Folds, weights: Mapping[str, float]) -> np.ndarray:
    held_out = folds.fit(weights).held_out
    probabilities = calibrated(held_out, fit_calibration(held_out, folds.shares))
    return -(folds.shares * np.log(probabilities)).sum(axis=1)


def _is_clear_gain(gains: np.ndarray) -> bool:
    return bool(gains.mean() > EVIDENCE * gains.std() / np.sqrt(len(gains)))
