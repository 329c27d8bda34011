"""Fits one recipe on all labels and on each cross-validation fold."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learning import ridge
from learning.features import Views, leaning
from learning.scheme import Polarities

FOLDS = 10
NOISE = 2.0
# Self-training adopts this part of the unlabelled rows that it predicts for each label.
ADOPTED = 0.3


@dataclass(frozen=True)
class Fit:
    # The model of all the labels, and each labelled row's scores from the fold that left it out.
    coefficients: ridge.Coefficients
    held_out: np.ndarray


def assign_folds(groups: np.ndarray) -> np.ndarray:
    """A fold for each row, the same throughout a group."""
    distinct, group_of_row = np.unique(groups, return_inverse=True)
    return np.random.default_rng(0).permutation(len(distinct))[group_of_row] % FOLDS


def prior_scores(views: Views, polarities: Polarities, weights: Mapping[str, float]) -> np.ndarray:
    signs = np.array([polarity or 0 for polarity in polarities], np.float32)
    return weights.get("polarity_prior", 0) * np.outer(leaning(views), signs)


class Folds:
    """`views` hold the labelled rows, one for each row of `shares`, and after them some unlabelled ones."""

    def __init__(self, views: Views, shares: np.ndarray, folds: np.ndarray, polarities: Polarities) -> None:
        self.views = views
        self.shares = shares
        self.folds = folds
        self.polarities = polarities
        self.unlabelled = views["lexicon"].shape[0] - len(shares)

    def fit(self, weights: Mapping[str, float], learnable: np.ndarray | bool = True) -> Fit:
        """`learnable` marks the labelled rows that may be learned from; all of them get held-out scores."""
        count = len(self.shares)
        prior = prior_scores(self.views, self.polarities, weights)[:, None]
        # The last fit leaves no fold out.
        used = (self.folds[:, None] != np.arange(FOLDS + 1)) & np.reshape(learnable, (-1, 1))
        targets = self.shares[:, None] - 1 / len(self.polarities) - prior[:count]
        kernels = self._labelled_kernels
        dual, fitted = ridge.solve(kernels.weighted(weights), targets, used, np.full(count, NOISE))
        if weights.get("self_training") and self.unlabelled:
            kernels = self._all_kernels
            dual, fitted = self._self_train(weights, dual, targets, used, prior[count:])
        held_out = (fitted[:count] + prior[:count])[np.arange(count), self.folds]
        return Fit(kernels.coefficients(weights, dual[:, -1]), held_out)

    def _self_train(
        self, weights: Mapping[str, float], dual: np.ndarray, targets: np.ndarray, used: np.ndarray, prior: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """One round. Each fold adopts its own predictions, so that held-out labels cannot leak through them."""
        count, fits, labels = dual.shape
        kernel = self._all_kernels.weighted(weights)
        padded = np.pad(dual.reshape(count, -1), ((0, self.unlabelled), (0, 0)))
        scores = kernel(padded)[count:].reshape(-1, fits, labels) + prior
        guesses = np.eye(labels)[scores.argmax(axis=-1)] - 1 / labels - prior
        return ridge.solve(
            kernel,
            np.concatenate([np.broadcast_to(targets, dual.shape), guesses]),
            np.concatenate([used, _surest(scores)]),
            np.repeat([NOISE, NOISE / weights["self_training"]], [count, self.unlabelled]),
        )

    @cached_property
    def _labelled_kernels(self) -> ridge.Kernels:
        return ridge.Kernels({name: view[: len(self.shares)] for name, view in self.views.items()})

    @cached_property
    def _all_kernels(self) -> ridge.Kernels:
        return ridge.Kernels(self.views)


def _surest(scores: np.ndarray) -> np.ndarray:
    """Marks, for each fit, the rows with the highest scores among those predicted for each label."""
    predicted = scores == scores.max(axis=-1, keepdims=True)
    ranks = np.where(predicted, -scores, np.inf).argsort(axis=0).argsort(axis=0)
    return (ranks < ADOPTED * predicted.sum(axis=0)).any(axis=-1)
