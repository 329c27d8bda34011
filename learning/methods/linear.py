"""The linear SVM that the methods share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.svm import LinearSVC

# Near the slope that Platt scaling finds on held-out tweets. Fitting it would need several examples of each class.
MARGIN_SLOPE = 3.0


class ConfidenceSVC(LinearSVC):
    """A linear SVM whose margins are read as probabilities."""

    def predict_proba(self, features: ArrayLike) -> np.ndarray:
        margins = self.decision_function(features)
        if margins.ndim == 1:
            margins = np.column_stack([-margins, margins])
        return softmax(MARGIN_SLOPE * margins, axis=1)


def linear_svm(cost: float, random_state: int) -> ConfidenceSVC:
    return ConfidenceSVC(C=cost, class_weight="balanced", tol=0.01, random_state=random_state)
