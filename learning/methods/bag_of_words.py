"""The SentiWordNet bag of words of Psomakelis et al. (2014, section 4)."""

from functools import lru_cache
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from learning.methods.base import TextClassifier, all_columns, labelled_only
from learning.methods.english import WORDNET_POS, senses
from learning.text import words


class LexiconThresholds(TextClassifier):
    """Logistic regression on one number, the mean polarity, cuts its range into an interval for each label."""

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        texts, y = labelled_only(texts, y)
        self.model_ = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
        self.model_.fit(mean_polarities(texts), y)

    def _support(self, texts: list[str]) -> np.ndarray:
        return all_columns(self.model_, mean_polarities(texts), len(self.classes_))


def mean_polarities(texts: list[str]) -> np.ndarray:
    return np.array([[fmean([word_polarity(word.lstrip("#")) for word in words(text)] or [0])] for text in texts])


@lru_cache(maxsize=100_000)
def word_polarity(word: str) -> float:
    """Positive less negative over all of a word's senses, each weighted by the inverse of its rank."""
    found = [sense for pos in WORDNET_POS.values() for sense in senses(word, pos)]
    if not found:
        return 0.0
    return fmean([sense.positive - sense.negative for sense in found], [1 / sense.rank for sense in found])
