"""The linear SVM that the methods share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import softmax
from sklearn.svm import LinearSVC

from learning.scheme import UNLABELLED

SURVEY_COST = 0.005
# The slope with the least log loss on held-out training tweets. Platt scaling needs several examples of each class.
MARGIN_SLOPE = 2.0


class ConfidenceSVC(LinearSVC):
    """A linear SVM whose margins are read as probabilities."""

    def predict_proba(self, features: ArrayLike) -> np.ndarray:
        margins = self.decision_function(features)
        if margins.ndim == 1:
            margins = np.column_stack([-margins, margins])
        return softmax(MARGIN_SLOPE * margins, axis=1)


def fit_svm(rows: sparse.csr_matrix | np.ndarray, y: np.ndarray, cost: float, random_state: int) -> ConfidenceSVC:
    """A class-balanced SVM on the labelled rows."""
    known = y != UNLABELLED
    return ConfidenceSVC(C=cost, class_weight="balanced", tol=0.01, random_state=random_state).fit(
        rows[known], y[known]
    )
