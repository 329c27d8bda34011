"""From scores to calibrated probabilities, and from probabilities to the labels that give the best F1."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from learning.scheme import Polarities, scored_labels

# What is assumed of the slope until there are labels enough to tell.
SLOPE, SLOPE_SPREAD = 5.0, 1.5
BIAS_SPREAD = 1.0
DECISION_ROUNDS = 6
# However rare a label is, it is not predicted on a smaller probability than this.
MIN_THRESHOLD = 0.15


def fit_calibration(held_out: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """One slope and then a bias for each label: temperature scaling with biases (Alexandari et al. 2020)."""
    centre = np.array([SLOPE] + [0.0] * shares.shape[1])
    spread = np.array([SLOPE_SPREAD] + [BIAS_SPREAD] * shares.shape[1])

    def loss_and_gradient(calibration: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(held_out * calibration[0] + calibration[1:], axis=1)
        errors = np.exp(logs) - shares
        surprise = (calibration - centre) / spread
        gradient = np.append((errors * held_out).sum(), errors.sum(axis=0))
        return surprise @ surprise / 2 - (shares * logs).sum(), gradient + surprise / spread

    bounds = [(0, None)] + [(None, None)] * shares.shape[1]
    return minimize(loss_and_gradient, centre, jac=True, method="L-BFGS-B", bounds=bounds).x


def calibrated(scores: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    return softmax(scores * calibration[0] + calibration[1:], axis=-1)


def fit_decision(probabilities: np.ndarray, polarities: Polarities) -> np.ndarray:
    """A threshold and a weight for each label, which maximise the F1 expected on these rows.

    A label is worth predicting above half of its own F1 (Lipton et al. 2014), and counts for more the rarer it is.
    Calibrated probabilities stand in for the truth, so the rows need no labels.
    """
    scored = np.isin(np.arange(len(polarities)), scored_labels(polarities))
    decision = np.stack([np.zeros(len(polarities)), np.ones(len(polarities))])
    for _ in range(DECISION_ROUNDS):
        predicted = np.eye(len(polarities))[decide(probabilities, decision)]
        totals = predicted.sum(axis=0) + probabilities.sum(axis=0)
        thresholds = np.maximum((predicted * probabilities).sum(axis=0) / totals, MIN_THRESHOLD)
        # Labels outside the score compete only with one another.
        weights = np.where(scored, totals.min() / totals, 1e-6)
        decision = np.stack([thresholds * scored, weights])
    return decision


def decide(probabilities: np.ndarray, decision: np.ndarray) -> np.ndarray:
    thresholds, weights = decision
    return ((probabilities - thresholds) * weights).argmax(axis=1)
