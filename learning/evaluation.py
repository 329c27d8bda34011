"""Scores of predictions against votes.

`votes` is a label's number, or a row of vote counts, for each question. A split question counts towards each of
its labels by that label's share, so hard questions are scored too. Scores run from 0 to 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from learning.scheme import Polarities, scored_labels, vote_shares

RESAMPLES = 1000
CALIBRATION_BINS = 10
DOUBT_CONFIDENCE = 0.8


@dataclass(frozen=True)
class Scores:
    f1: float
    low: float
    high: float
    accuracy: float
    questions: int
    precision: list[float]
    recall: list[float]
    label_f1: list[float]
    support: list[float]
    confusion: list[list[float]]


def confusion(votes: ArrayLike, predicted: ArrayLike, label_count: int) -> np.ndarray:
    """Questions by voted label (rows) and predicted label (columns)."""
    return vote_shares(votes, label_count).T @ vote_shares(predicted, label_count)


def label_f1(confusions: np.ndarray) -> np.ndarray:
    """Each label's F1, from one confusion matrix or a stack of them."""
    return _ratio(2 * confusions.diagonal(axis1=-2, axis2=-1), confusions.sum(axis=-1) + confusions.sum(axis=-2))


def mean_f1(confusions: np.ndarray, polarities: Polarities) -> np.ndarray:
    """The mean F1 of the scored labels, less any that is neither voted nor predicted."""
    labels = scored_labels(polarities)
    present = (confusions.sum(axis=-1) + confusions.sum(axis=-2))[..., labels] > 0
    return _ratio(label_f1(confusions)[..., labels].sum(axis=-1), present.sum(axis=-1))


def f1(votes: ArrayLike, predicted: ArrayLike, polarities: Polarities) -> float:
    """SemEval's F1, the mean of positive's and negative's (Nakov et al. 2013); macro F1 for a scheme without both."""
    return float(mean_f1(confusion(votes, predicted, len(polarities)), polarities))


def score(votes: ArrayLike, predicted: ArrayLike, polarities: Polarities, seed: int = 0) -> Scores:
    """F1 with a 95% interval from resampling the questions, and the scores of each label."""
    matrix = confusion(votes, predicted, len(polarities))
    resampled = _resampled_confusions(vote_shares(votes, len(polarities)), np.asarray(predicted), seed)
    low, high = np.quantile(mean_f1(resampled, polarities), [0.025, 0.975])
    return Scores(
        f1=float(mean_f1(matrix, polarities)),
        low=float(low),
        high=float(high),
        accuracy=float(_ratio(matrix.trace(), matrix.sum())),
        questions=round(matrix.sum()),
        precision=_ratio(matrix.diagonal(), matrix.sum(axis=0)).tolist(),
        recall=_ratio(matrix.diagonal(), matrix.sum(axis=1)).tolist(),
        label_f1=label_f1(matrix).tolist(),
        support=matrix.sum(axis=1).tolist(),
        confusion=matrix.tolist(),
    )


def calibration_error(votes: ArrayLike, probabilities: np.ndarray) -> float:
    """How far the likeliest label's probability is from how often it is right, over bins of equal width."""
    likeliest = probabilities.argmax(axis=1)
    confidence = probabilities.max(axis=1)
    right = vote_shares(votes, probabilities.shape[1])[np.arange(len(likeliest)), likeliest]
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, weights=right - confidence)).sum() / len(bins))


def doubted(votes: ArrayLike, held_out: np.ndarray) -> np.ndarray:
    """The rows whose held-out prediction is confident of a label that most voters did not give, surest first."""
    shares = vote_shares(votes, held_out.shape[1])
    confidence = held_out.max(axis=1)
    outvoted = shares[np.arange(len(shares)), held_out.argmax(axis=1)] < shares.max(axis=1)
    rows = np.flatnonzero(outvoted & (confidence >= DOUBT_CONFIDENCE))
    return rows[np.argsort(-confidence[rows], kind="stable")]


def _resampled_confusions(shares: np.ndarray, predicted: np.ndarray, seed: int) -> np.ndarray:
    """Questions with the same votes and prediction are drawn together, so the cost does not grow with their number."""
    kinds, counts = np.unique(np.column_stack([shares, predicted]), axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    return np.stack([(draws * (kinds[:, -1] == label)) @ kinds[:, :-1] for label in range(shares.shape[1])], axis=-1)


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, 1)
