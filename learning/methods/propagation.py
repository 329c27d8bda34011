"""Label propagation over tweets and what they share, after da Silva, Coletta and Hruschka (2016, section 3.1)."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from learning.methods import AuthoredText
from learning.methods.base import TextClassifier, shares
from learning.scheme import UNLABELLED
from learning.text import mark_negation, words

SHARPNESS = 4


@dataclass(repr=False, eq=False)
class LabelPropagation(TextClassifier):
    """Labels flow from texts to their words, word pairs, hashtags and authors, and on to the other texts.

    scikit-learn's LabelSpreading joins text to text. Joining them through what they share keeps the graph as small
    as the texts, and lets a new text be labelled by its own edges.
    """

    spread: float = 0.9
    rounds: int = 15

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        present = vertices(texts)
        self.weighting_ = TfidfTransformer().fit(present)
        edges = self.weighting_.transform(present)
        degrees = np.maximum(np.asarray(edges.sum(axis=0)).T, 1)
        seeds = np.eye(len(self.classes_))[y] * (y != UNLABELLED)[:, None] / np.maximum(self.class_counts_, 1)
        lengths = np.maximum(np.asarray(edges.sum(axis=1)), 1)
        beliefs = seeds
        for _ in range(self.rounds):
            self.beliefs_ = edges.T @ beliefs / degrees
            beliefs = seeds + self.spread * (edges @ self.beliefs_) / lengths
        self.beliefs_ = self.beliefs_.astype(np.float32)

    def _support(self, texts: list[str]) -> np.ndarray:
        received = self.weighting_.transform(vertices(texts)) @ self.beliefs_
        return shares(received) ** SHARPNESS * (self.class_counts_ > 0)


def vertices(texts: list[str]) -> sparse.csr_matrix:
    return HashingVectorizer(analyzer=_shared, n_features=2**18, binary=True, norm=None).transform(texts)


def _shared(text: str) -> list[str]:
    marked = mark_negation(words(text))
    authors = [f"by {text.author} "] if isinstance(text, AuthoredText) and text.author else []
    return [*marked, *map(" ".join, pairwise(marked)), *authors]
