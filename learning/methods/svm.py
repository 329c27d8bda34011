"""The supervised baseline of da Silva, Coletta and Hruschka (2016, section 4.3)."""

from dataclasses import dataclass

import numpy as np

from learning.methods.base import TextClassifier, all_columns, labelled_only
from learning.methods.linear import linear_svm
from learning.methods.survey_features import features

SURVEY_COST = 0.005


@dataclass(repr=False, eq=False)
class SurveySVM(TextClassifier):
    cost: float = SURVEY_COST

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        texts, y = labelled_only(texts, y)
        self.model_ = linear_svm(self.cost, self.random_state).fit(features(texts), y)

    def _support(self, texts: list[str]) -> np.ndarray:
        return all_columns(self.model_, features(texts), len(self.classes_))
