"""The combination of seven classifiers of Psomakelis et al. (2014, section 4)."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.ensemble import StackingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from learning.methods.base import all_columns
from learning.methods.char_ngrams import CharNgrams
from learning.methods.linear import ConfidenceSVC

Combination = Literal["vote", "average", "euclidean", "manhattan", "cosine", "orthodromic", "chebyshev"]


@dataclass(repr=False, eq=False)
class Ensemble(CharNgrams):
    """Combines by majority, by mean probability, or by the distance of all seven opinions to each class's centroid."""

    combination: Combination = "vote"

    def _fit_decision(self, likeness: np.ndarray, y: np.ndarray) -> None:
        weights = compute_sample_weight("balanced", y)
        # Naive Bayes divides by each feature's variance, which identical texts would leave at zero.
        likeness = likeness + np.random.default_rng(self.random_state).normal(scale=1e-3, size=likeness.shape)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.members_ = [member.fit(likeness, y, sample_weight=weights) for member in self._families(likeness, y)]
        opinions = np.hstack(self._opinions(likeness))
        self.centroids_ = np.array([opinions[y == label].mean(axis=0) for label in np.unique(y)])

    def _families(self, likeness: np.ndarray, y: np.ndarray) -> list[BaseEstimator]:
        seed = self.random_state
        logistic = LogisticRegression(class_weight="balanced").fit(likeness, y)
        shallow_tree = DecisionTreeClassifier(max_depth=4, min_weight_fraction_leaf=0.02, random_state=seed)
        return [
            ConfidenceSVC(random_state=seed),
            GaussianNB(),
            LogisticRegression(),
            MLPClassifier([16], solver="lbfgs", alpha=1, max_iter=30, random_state=seed),
            # Best-first tree, functional tree (one that may split on a logistic model's output) and C4.5.
            DecisionTreeClassifier(max_leaf_nodes=16, random_state=seed),
            StackingClassifier([("logistic", logistic)], shallow_tree, cv="prefit", passthrough=True),
            DecisionTreeClassifier(criterion="entropy", min_weight_fraction_leaf=0.02, random_state=seed),
        ]

    def _opinions(self, likeness: np.ndarray) -> list[np.ndarray]:
        return [all_columns(member, likeness, len(self.classes_)) for member in self.members_]

    def _decide(self, likeness: np.ndarray) -> np.ndarray:
        opinions = self._opinions(likeness)
        average = np.mean(opinions, axis=0)
        if self.combination == "average":
            return average
        if self.combination == "vote":
            # The average is under one vote, so it only breaks ties and orders texts for the queue.
            return np.eye(len(self.classes_))[np.argmax(opinions, axis=2)].sum(axis=0) + average
        far = distances(np.hstack(opinions), self.centroids_, self.combination)
        support = np.zeros_like(average)
        support[:, self.class_counts_ > 0] = softmax(-far, axis=1)
        return support


def distances(points: np.ndarray, centroids: np.ndarray, metric: str) -> np.ndarray:
    if metric == "orthodromic":
        return np.arccos(np.clip(1 - cdist(points, centroids, "cosine"), -1, 1))
    return cdist(points, centroids, "cityblock" if metric == "manhattan" else metric)
