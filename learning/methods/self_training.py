"""Self-training (Scudder 1965) as da Silva, Coletta and Hruschka (2016, section 4.3) ran it."""

from dataclasses import dataclass

import numpy as np

from learning.methods.base import all_columns
from learning.methods.promotion import promote
from learning.methods.svm import SurveySVM
from learning.scheme import UNLABELLED


@dataclass(repr=False, eq=False)
class SelfTraining(SurveySVM):
    """Each round, unlabelled texts that the SVM is surer of than `threshold` join its training set.

    A class grows by at most `growth` of its labelled size a round. scikit-learn's SelfTrainingClassifier has no such
    limit, and with a hundred labels it lets one class take the whole pool.
    """

    threshold: float = 0.9
    rounds: int = 40
    growth: float = 0.05

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        rows = self._fit_features(texts)
        quotas = np.ceil(self.growth * self.class_counts_).astype(int)
        self.model_ = self._svm(rows, y)
        for _ in range(self.rounds):
            pool = np.flatnonzero(y == UNLABELLED)
            if not len(pool):
                break
            if not promote(y, pool, all_columns(self.model_, rows[pool], len(self.classes_)), quotas, self.threshold):
                break
            self.model_ = self._svm(rows, y)
        self.transduction_ = y
