"""The supervised baseline of da Silva, Coletta and Hruschka (2016, section 4.3)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from learning.methods.base import TextClassifier, all_columns, labelled_only
from learning.methods.linear import SURVEY_COST, ConfidenceSVC, fit_svm
from learning.methods.survey_features import views

COUNT_SCALE = 2


@dataclass(repr=False, eq=False)
class SurveySVM(TextClassifier):
    cost: float = SURVEY_COST

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        texts, y = labelled_only(texts, y)
        self.model_ = self._svm(self._fit_features(texts), y)

    def _support(self, texts: list[str]) -> np.ndarray:
        return all_columns(self.model_, self._join(*views(texts)), len(self.classes_))

    def _svm(self, rows: sparse.csr_matrix, y: np.ndarray) -> ConfidenceSVC:
        return fit_svm(rows, y, self.cost, self.random_state)

    def _fit_features(self, texts: list[str]) -> sparse.csr_matrix:
        ngrams, counts = views(texts)
        # liblinear penalises the intercept, so with few labels it cannot make up for counts that are off centre.
        self.centre_ = counts.mean(axis=0)
        return self._join(ngrams, counts)

    def _join(self, ngrams: sparse.csr_matrix, counts: np.ndarray) -> sparse.csr_matrix:
        return sparse.hstack([ngrams, sparse.csr_matrix(COUNT_SCALE * (counts - self.centre_))], format="csr")
