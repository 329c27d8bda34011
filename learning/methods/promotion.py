"""How an unlabelled text gets a model's label during semi-supervised training."""

import numpy as np

from learning.scheme import UNLABELLED


def promote(y: np.ndarray, pool: np.ndarray, probabilities: np.ndarray, quotas: np.ndarray, threshold: float) -> int:
    """Write into `y` the class of the surest rows of `pool`, up to a quota for each class, and count them."""
    eligible = (y[pool] == UNLABELLED) & (probabilities.max(axis=1) > threshold)
    guesses = probabilities.argmax(axis=1)
    for label, quota in enumerate(quotas):
        candidates = np.flatnonzero(eligible & (guesses == label))
        surest = candidates[np.argsort(-probabilities[candidates, label], kind="stable")[:quota]]
        y[pool[surest]] = label
    return int((y[pool[eligible]] != UNLABELLED).sum())
