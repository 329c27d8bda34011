"""Ridge regression on weighted views, for the whole training set and all its folds at once.

It is solved in the dual by conjugate gradients, where a fold is only a mask on the rows. Ten folds then cost little
more than one fit, so every refit comes with held-out predictions.
"""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import sparse

from learning.features import Views

# Up to this many rows it is quicker to keep the kernel than to multiply by the features twice in each step.
KERNEL_ROWS = 2500
TOLERANCE = 3e-3
MAX_STEPS = 200
INTERCEPT_VARIANCE = 0.1

Kernel = Callable[[np.ndarray], np.ndarray]


class Kernels:
    """The products of some rows' views with one another, shared by every recipe that is tried on them."""

    def __init__(self, views: Views) -> None:
        self.views = views
        self._grams: dict[str, np.ndarray] = {}

    def weighted(self, weights: Mapping[str, float]) -> Kernel:
        used = {name: view for name, view in self.views.items() if weights.get(name)}
        if self.views["lexicon"].shape[0] > KERNEL_ROWS:
            return lambda dual: sum(
                (view @ (weights[name] * (view.T @ dual)) for name, view in used.items()), intercept(dual)
            )
        kernel = sum(weights[name] * self._gram(name) for name in used) + np.float32(INTERCEPT_VARIANCE)
        return lambda dual: kernel @ dual

    def _gram(self, name: str) -> np.ndarray:
        if name not in self._grams:
            product = self.views[name] @ self.views[name].T
            self._grams[name] = product.toarray() if sparse.issparse(product) else product
        return self._grams[name]


def intercept(dual: np.ndarray) -> np.ndarray:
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
