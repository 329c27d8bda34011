"""The topic-based mixture of Xiang and Zhou (2014), after da Silva, Coletta and Hruschka (2016, section 3.3)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, HashingVectorizer

from learning.methods.base import UNLABELLED, TextClassifier, all_columns
from learning.methods.linear import ConfidenceSVC, linear_svm
from learning.methods.survey_features import features
from learning.methods.svm import SURVEY_COST
from learning.text import words


@dataclass(repr=False, eq=False)
class TopicMixture(TextClassifier):
    """A text belongs to each topic that makes up `membership` of it, and each topic gets an SVM of its own.

    An SVM on all the texts has a `universal` share of the mixture, and speaks for the classes that a topic lacks.
    """

    cost: float = SURVEY_COST
    topics: int = 5
    membership: float = 0.2
    universal: float = 0.4
    threshold: float = 0.9
    rounds: int = 3

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        rows, counts = features(texts), content_words(texts)
        self.lda_ = LatentDirichletAllocation(
            self.topics, total_samples=len(texts), max_doc_update_iter=10, random_state=self.random_state
        ).partial_fit(counts)
        topics = self.lda_.transform(counts)
        self._fit_models(rows, topics, y)
        for _ in range(self.rounds):
            mixture = self._mix(rows, topics)
            promoted = (y == UNLABELLED) & (mixture.max(axis=1) > self.threshold)
            if not promoted.any():
                break
            y[promoted] = mixture[promoted].argmax(axis=1)
            self._fit_models(rows, topics, y)

    def _fit_models(self, rows: sparse.csr_matrix, topics: np.ndarray, y: np.ndarray) -> None:
        def fit(members: np.ndarray) -> ConfidenceSVC:
            return linear_svm(self.cost, self.random_state).fit(rows[members], y[members])

        known = y != UNLABELLED
        clusters = enumerate(known & (topics.T >= self.membership))
        self.universal_ = fit(known)
        self.models_ = {topic: fit(members) for topic, members in clusters if len(set(y[members])) > 1}

    def _mix(self, rows: sparse.csr_matrix, topics: np.ndarray) -> np.ndarray:
        overall = all_columns(self.universal_, rows, len(self.classes_))
        mixture = overall.copy()
        for topic, model in self.models_.items():
            known = overall[:, model.classes_]
            opinion = model.predict_proba(rows) * known.sum(axis=1, keepdims=True)
            mixture[:, model.classes_] += (1 - self.universal) * topics[:, [topic]] * (opinion - known)
        return mixture

    def _support(self, texts: list[str]) -> np.ndarray:
        return self._mix(features(texts), self.lda_.transform(content_words(texts)))


def content_words(texts: list[str]) -> sparse.csr_matrix:
    def content(text: str) -> list[str]:
        return [word for word in words(text) if word.lstrip("#").isalpha() and word not in ENGLISH_STOP_WORDS]

    return HashingVectorizer(analyzer=content, n_features=2**14, alternate_sign=False, norm=None).transform(texts)
