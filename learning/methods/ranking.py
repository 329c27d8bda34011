"""Ranks a stream's binary features by the sum of their ranks under five of Weka's evaluators.

The paper's sixth, the filtered evaluator, wraps one of the others and is left out.
"""

import numpy as np
from scipy import sparse
from scipy.special import entr
from scipy.stats import rankdata


class FeatureRanker:
    """Keeps counts, not texts, so that its size does not grow with the stream."""

    def __init__(self, n_classes: int, n_features: int) -> None:
        self.present = np.zeros((n_classes, n_features), dtype=np.float32)
        self.totals = np.zeros(n_classes)
        self.relief = np.zeros(n_features, dtype=np.float32)

    def add(self, rows: sparse.csr_array, y: np.ndarray) -> None:
        members = np.eye(len(self.totals), dtype=np.float32)[y]
        self.present += (rows.T @ members).T
        self.totals += members.sum(axis=0)
        self.relief += relief(rows, y)

    def best(self, limit: int) -> np.ndarray:
        """The columns of the best features among those that have occurred."""
        seen = np.flatnonzero(self.present.any(axis=0))
        if len(seen) <= limit:
            return seen
        present = self.present[:, seen][self.totals > 0]
        table = np.stack([present, self.totals[self.totals > 0, None] - present]) / self.totals.sum()
        merits = [chi_squared(table), information_gain(table), gain_ratio(table), one_rule(table), self.relief[seen]]
        return seen[np.argsort(-rankdata(merits, axis=1).sum(axis=0), kind="stable")[:limit]]


# A table holds shares of the texts by [present or absent, class, feature].
def chi_squared(table: np.ndarray) -> np.ndarray:
    expected = table.sum(axis=1, keepdims=True) * table.sum(axis=0, keepdims=True)
    return ((table - expected) ** 2 / np.maximum(expected, 1e-12)).sum(axis=(0, 1))


def information_gain(table: np.ndarray) -> np.ndarray:
    return entr(table.sum(axis=0)).sum(axis=0) + entr(table.sum(axis=1)).sum(axis=0) - entr(table).sum(axis=(0, 1))


def gain_ratio(table: np.ndarray) -> np.ndarray:
    return information_gain(table) / np.maximum(entr(table.sum(axis=1)).sum(axis=0), 1e-12)


def one_rule(table: np.ndarray) -> np.ndarray:
    """The accuracy of predicting the commonest class with the feature, and the commonest without it."""
    return table.max(axis=1).sum(axis=0)


def relief(rows: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """How much more each feature differs from a text's nearest text of another class than from that of its own."""
    sizes = rows.sum(axis=1)
    distance = sizes[:, None] + sizes - 2 * (rows @ rows.T).toarray()
    np.fill_diagonal(distance, np.inf)
    same = y[:, None] == y
    hits, misses = np.where(same, distance, np.inf), np.where(same, np.inf, distance)
    usable = np.isfinite(hits.min(axis=1)) & np.isfinite(misses.min(axis=1))
    hit, miss = (abs(rows[usable] - rows[nearest[usable].argmin(axis=1)]).sum(axis=0) for nearest in (hits, misses))
    return miss - hit
