"""Self-training (Scudder 1965) as da Silva, Coletta and Hruschka (2016, section 4.3) ran it."""

from dataclasses import dataclass

import numpy as np
from sklearn.semi_supervised import SelfTrainingClassifier

from learning.methods.base import UNLABELLED
from learning.methods.linear import linear_svm
from learning.methods.survey_features import features
from learning.methods.svm import SurveySVM


@dataclass(repr=False, eq=False)
class SelfTraining(SurveySVM):
    """Each round, the unlabelled texts that the SVM is surer of than `threshold` join its training set."""

    threshold: float = 0.9
    rounds: int = 40

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        if UNLABELLED not in y:
            return super()._fit(texts, y)
        svm = linear_svm(self.cost, self.random_state)
        self.model_ = SelfTrainingClassifier(svm, threshold=self.threshold, max_iter=self.rounds)
        self.model_.fit(features(texts), y)
        return None
