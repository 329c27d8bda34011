"""Co-training (Blum and Mitchell 1998) as da Silva, Coletta and Hruschka (2016, section 4.3) ran it."""

from dataclasses import dataclass

import numpy as np

from learning.methods.base import TextClassifier, all_columns
from learning.methods.linear import SURVEY_COST, ConfidenceSVC, fit_svm
from learning.methods.promotion import promote
from learning.methods.survey_features import views
from learning.scheme import UNLABELLED


@dataclass(repr=False, eq=False)
class CoTraining(TextClassifier):
    """Each round, both views label the texts that they are surest of in a small pool, a quota for each class."""

    cost: float = SURVEY_COST
    rounds: int = 40
    pool_share: float = 0.1

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        both = views(texts)
        waiting = np.random.default_rng(self.random_state).permutation(np.flatnonzero(y == UNLABELLED))
        pool_size = max(1, round(self.pool_share * len(y)))
        self.quotas_ = quotas(self.class_counts_)
        self.models_ = self._fit_views(both, y)
        for _ in range(self.rounds):
            pool = waiting[:pool_size]
            if not len(pool):
                break
            for model, view in zip(self.models_, both, strict=True):
                promote(y, pool, all_columns(model, view[pool], len(self.classes_)), self.quotas_, threshold=0)
            waiting = waiting[y[waiting] == UNLABELLED]
            self.models_ = self._fit_views(both, y)
        self.transduction_ = y

    def _fit_views(self, both: tuple, y: np.ndarray) -> list[ConfidenceSVC]:
        return [fit_svm(view, y, self.cost, self.random_state) for view in both]

    def _support(self, texts: list[str]) -> np.ndarray:
        pairs = zip(self.models_, views(texts), strict=True)
        return np.prod([all_columns(model, view, len(self.classes_)) for model, view in pairs], axis=0)


def quotas(class_counts: np.ndarray) -> np.ndarray:
    """Texts to promote for each class. On the survey's class shares this gives its 2, 4 and 3."""
    return np.round(6 * class_counts / class_counts.sum()).astype(int) + (class_counts > 0)
