"""The base of the methods of Psomakelis et al. (2014) that compare a text with a profile of each class."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from learning.methods.base import TextClassifier, all_columns, labelled_only
from learning.text import MENTION_PATTERN, URL_PATTERN, clean

INNER_FOLDS = 5
# Twice a tweet. A graph has several edges for each character, so long documents would fill the memory.
MAX_CHARACTERS = 560


class ProfileClassifier(TextClassifier):
    """A classifier learns from how each text compares with profiles that were built without it.

    A text is far closer to a profile that contains it than any new text will be, which would mislead the classifier.
    """

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        texts, y = labelled_only(texts, y)
        rows = self._count(list(map(plain, texts)))
        folds = list(KFold(min(INNER_FOLDS, len(y)), shuffle=True, random_state=self.random_state).split(y))
        likeness = np.vstack([self._compare(rows[held], self._profiles(rows[rest], y[rest])) for rest, held in folds])
        self.profiles_ = self._profiles(rows, y)
        self.scaler_ = StandardScaler().fit(likeness)
        self._fit_decision(self.scaler_.transform(likeness), np.concatenate([y[held] for _, held in folds]))

    def _support(self, texts: list[str]) -> np.ndarray:
        likeness = self._compare(self._count(list(map(plain, texts))), self.profiles_)
        return self._decide(self.scaler_.transform(likeness))

    def _fit_decision(self, likeness: np.ndarray, y: np.ndarray) -> None:
        self.model_ = LogisticRegression(class_weight="balanced", max_iter=500).fit(likeness, y)

    def _decide(self, likeness: np.ndarray) -> np.ndarray:
        return all_columns(self.model_, likeness, len(self.classes_))

    def _class_means(self, rows: sparse.csr_array, y: np.ndarray) -> sparse.csr_array:
        weights = 1 / np.bincount(y)[y]
        members = sparse.csr_array((weights, (y, np.arange(len(y)))), shape=(len(self.classes_), len(y)))
        return members.astype(np.float32) @ rows

    def _count(self, texts: list[str]) -> sparse.csr_array:
        raise NotImplementedError

    def _profiles(self, rows: sparse.csr_array, y: np.ndarray) -> sparse.csr_array:
        """A row for each class."""
        raise NotImplementedError

    def _compare(self, rows: sparse.csr_array, profiles: sparse.csr_array) -> np.ndarray:
        raise NotImplementedError


def plain(text: str) -> str:
    """The paper's preprocessing: lower case, no `#`, and one keyword for every link and every mention."""
    lowered = clean(text).lower()
    return MENTION_PATTERN.sub("REF", URL_PATTERN.sub("URL", lowered)).replace("#", "")[:MAX_CHARACTERS]
