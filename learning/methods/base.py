"""What every method has in common: texts in, one probability for each label of the scheme out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from learning.scheme import UNLABELLED

PREDICTION_BATCH = 2000


@dataclass(repr=False, eq=False)
class TextClassifier(ClassifierMixin, BaseEstimator):
    """Class `i` is the scheme's label whose polarity is `polarities[i]`: -1, 0, 1 or None."""

    polarities: tuple[int | None, ...] = (-1, 0, 1)
    random_state: int = 0

    needs_labels: ClassVar[bool] = True

    def fit(self, texts: Sequence[str], y: ArrayLike) -> Self:
        """Learn from texts and their classes, where -1 marks an unlabelled text, or from a row of votes for each."""
        y = self._check_classes(texts, y)
        self.classes_ = np.arange(len(self.polarities))
        self.class_counts_ = np.bincount(y[y != UNLABELLED], minlength=len(self.classes_))
        self.learned_ = np.count_nonzero(self.class_counts_) > 1 or not self.needs_labels
        if self.learned_:
            self._fit(list(texts), y)
        return self

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each text and a column for each label, even one that had no example."""
        check_is_fitted(self)
        texts = list(texts)
        if not (self.learned_ and texts):
            return shares(np.tile(self.class_counts_, (len(texts), 1)))
        starts = range(0, len(texts), PREDICTION_BATCH)
        return shares(np.vstack([self._support(texts[start : start + PREDICTION_BATCH]) for start in starts]))

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        return self.predict_proba(texts).argmax(axis=1)

    def _check_classes(self, texts: Sequence[str], y: ArrayLike) -> np.ndarray:
        classes = most_voted(np.asarray(y)) if np.ndim(y) == 2 else np.array(y, dtype=int)
        check_consistent_length(texts, classes)
        if ((classes < UNLABELLED) | (classes >= len(self.polarities))).any():
            raise ValueError(f"Classes run from 0 to {len(self.polarities) - 1}, with -1 for an unlabelled text.")
        return classes

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        raise NotImplementedError

    def _support(self, texts: list[str]) -> np.ndarray:
        """For each text and label, a number that is proportional to its probability."""
        raise NotImplementedError


def most_voted(votes: np.ndarray) -> np.ndarray:
    """Each row's class. A tie, like a row without votes, is unlabelled."""
    leaders = votes == votes.max(axis=1, keepdims=True)
    return np.where(leaders.sum(axis=1) == 1, votes.argmax(axis=1), UNLABELLED)


def shares(support: np.ndarray) -> np.ndarray:
    """Rows scaled to sum to 1. A row of zeros becomes uniform."""
    totals = support.sum(axis=1, keepdims=True)
    return np.divide(support, totals, out=np.full(support.shape, 1 / support.shape[1]), where=totals > 0)


def all_columns(classifier: BaseEstimator, features: ArrayLike, n_classes: int) -> np.ndarray:
    """A classifier's probabilities, with a column of zeros for each class that it never saw."""
    seen = classifier.predict_proba(features)
    probabilities = np.zeros((len(seen), n_classes))
    probabilities[:, classifier.classes_] = seen
    return probabilities


def labelled_only(texts: list[str], y: np.ndarray) -> tuple[list[str], np.ndarray]:
    rows = np.flatnonzero(y != UNLABELLED)
    return [texts[row] for row in rows], y[rows]
