"""Ridge regression on weighted views, for the whole training set and all its folds at once.

It is solved in the dual by conjugate gradients, where a fold is only a mask on the rows. Ten folds then cost little
more than one fit, so every refit comes with held-out predictions.
"""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.linalg import blas
from sklearn.utils.extmath import safe_sparse_dot

from learning.features import NEIGHBOURS, Views

# Up to this many rows it is quicker to keep the kernel than to multiply by the features twice in each step.
KERNEL_ROWS = 2500
# The one view that is not linear needs its kernel in memory, so it is left out above this many rows.
NEIGHBOURS_ROWS = 12_000
TOLERANCE = 3e-3
MAX_STEPS = 200
INTERCEPT_VARIANCE = 0.1

Coefficients = dict[str, np.ndarray]
Kernel = Callable[[np.ndarray], np.ndarray]


class Kernels:
    """The products of some rows' views with one another, shared by every recipe that is tried on them."""

    def __init__(self, views: Views) -> None:
        self.rows = views["lexicon"].shape[0]
        self.views = {name: view for name, view in views.items() if name != NEIGHBOURS or self.rows <= NEIGHBOURS_ROWS}
        self._grams: dict[str, np.ndarray] = {}

    def weighted(self, weights: Mapping[str, float]) -> Kernel:
        used = [name for name in self.views if weights.get(name)]
        if self.rows > KERNEL_ROWS:
            return lambda dual: sum((self._times(name, weights[name] * dual) for name in used), _intercept(dual))
        kernel = np.full((self.rows, self.rows), INTERCEPT_VARIANCE, np.float32)
        for name in used:
            blas.saxpy(self._gram(name).ravel(), kernel.ravel(), a=weights[name])
        return lambda dual: kernel @ dual

    def coefficients(self, weights: Mapping[str, float], dual: np.ndarray) -> Coefficients:
        coefficients = {"intercept": _intercept(dual)}
        for name, view in self.views.items():
            if weights.get(name) and name == NEIGHBOURS:
                coefficients |= {NEIGHBOURS: weights[NEIGHBOURS] * dual, "support": view}
            elif weights.get(name):
                coefficients[name] = weights[name] * (view.T @ dual)
        return coefficients

    def _times(self, name: str, dual: np.ndarray) -> np.ndarray:
        return self._gram(name) @ dual if name == NEIGHBOURS else self.views[name] @ (self.views[name].T @ dual)

    def _gram(self, name: str) -> np.ndarray:
        if name not in self._grams:
            view = self.views[name]
            is_linear = name != NEIGHBOURS
            self._grams[name] = (
                safe_sparse_dot(view, view.T, dense_output=True) if is_linear else _closeness(view, view)
            )
        return self._grams[name]


def scores(views: Views, coefficients: Coefficients) -> np.ndarray:
    if NEIGHBOURS in views and NEIGHBOURS in coefficients:
        views = views | {NEIGHBOURS: _closeness(views[NEIGHBOURS], coefficients["support"])}
    return sum((views[name] @ coefficients[name] for name in views if name in coefficients), coefficients["intercept"])


def _closeness(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cubic kernel. Between rows of length 1 it is near 0 unless they are much alike."""
    product = left @ right.T
    # In blocks, so that no second matrix of this size is needed.
    for start in range(0, len(product), 64):
        block = product[start : start + 64]
        block *= block * block
    return product


def _intercept(dual: np.ndarray) -> np.ndarray:
    return INTERCEPT_VARIANCE * dual.sum(axis=0)


def solve(kernel: Kernel, targets: np.ndarray, used: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The dual weights and the fitted values, each shaped (row, fit, label) as `targets` is.

    `used` (row, fit) says which rows each fit learns from, and `noise` (row) how little each row is trusted.
    """
    shape = (*used.shape, targets.shape[-1])
    mask = np.repeat(used, shape[-1], axis=1).astype(np.float32)
    noise = noise.astype(np.float32)[:, None]
    residual = mask * np.broadcast_to(targets, shape).reshape(mask.shape).astype(np.float32)
    dual, direction = np.zeros_like(residual), residual.copy()
    error = _dots(residual, residual)
    goal = TOLERANCE**2 * error
    for _ in range(MAX_STEPS):
        if (error <= goal).all():
            break
        product = mask * kernel(direction) + noise * direction
        step = error / np.maximum(_dots(direction, product), 1e-20)
        dual += step * direction
        residual -= step * product
        error, before = _dots(residual, residual), error
        direction = residual + error / np.maximum(before, 1e-20) * direction
    return dual.reshape(shape), kernel(dual).reshape(shape)


def _dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right)
