"""The topic-based mixture of Xiang and Zhou (2014), after da Silva, Coletta and Hruschka (2016, section 3.3)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, HashingVectorizer

from learning.methods.base import all_columns
from learning.methods.promotion import promote
from learning.methods.survey_features import views
from learning.methods.svm import SurveySVM
from learning.scheme import UNLABELLED
from learning.text import words


@dataclass(repr=False, eq=False)
class TopicMixture(SurveySVM):
    """A text belongs to each topic that makes up `membership` of it, and each topic gets an SVM of its own.

    An SVM on all the texts has a `universal` share of the mixture, and speaks for the classes that a topic lacks.
    """

    topics: int = 5
    membership: float = 0.2
    universal: float = 0.4
    threshold: float = 0.9
    rounds: int = 3

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        rows, counts = self._fit_features(texts), content_words(texts)
        self.lda_ = LatentDirichletAllocation(
            self.topics, total_samples=len(texts), max_doc_update_iter=10, random_state=self.random_state
        ).partial_fit(counts)
        topics = self.lda_.transform(counts)
        self._fit_models(rows, topics, y)
        for _ in range(self.rounds):
            if not promote(y, np.arange(len(y)), self._mix(rows, topics), self.class_counts_, self.threshold):
                break
            self._fit_models(rows, topics, y)

    def _fit_models(self, rows: sparse.csr_matrix, topics: np.ndarray, y: np.ndarray) -> None:
        clusters = enumerate((y != UNLABELLED) & (self.membership <= topics.T))
        self.universal_ = self._svm(rows, y)
        self.models_ = {topic: self._svm(rows[its], y[its]) for topic, its in clusters if len(set(y[its])) > 1}

    def _mix(self, rows: sparse.csr_matrix, topics: np.ndarray) -> np.ndarray:
        overall = all_columns(self.universal_, rows, len(self.classes_))
        mixture = overall.copy()
        for topic, model in self.models_.items():
            known = overall[:, model.classes_]
            opinion = model.predict_proba(rows) * known.sum(axis=1, keepdims=True)
            mixture[:, model.classes_] += (1 - self.universal) * topics[:, [topic]] * (opinion - known)
        return mixture

    def _support(self, texts: list[str]) -> np.ndarray:
        return self._mix(self._join(*views(texts)), self.lda_.transform(content_words(texts)))


def content_words(texts: list[str]) -> sparse.csr_matrix:
    def content(text: str) -> list[str]:
        return [word for word in words(text) if word.lstrip("#").isalpha() and word not in ENGLISH_STOP_WORDS]

    return HashingVectorizer(analyzer=content, n_features=2**14, alternate_sign=False, norm=None).transform(texts)
