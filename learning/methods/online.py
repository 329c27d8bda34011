"""One multi-class perceptron on binary features, plain or voted (Freund and Schapire 1999)."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy import sparse

THRESHOLD = 1.0


@dataclass
class Update:
    columns: np.ndarray
    change: np.ndarray
    # How many texts the weights before this update had lasted.
    survived: int


class OnlinePerceptron:
    """It updates unless the right class leads by a fixed threshold, without which the rate would change nothing.

    The voters are the latest `voters` weight vectors. Each is kept as the update that replaced it.
    """

    def __init__(self, n_classes: int, n_features: int, rate: float, voters: int) -> None:
        self.weights = np.zeros((n_features, n_classes), dtype=np.float32)
        self.rate = rate
        self.updates: deque[Update] = deque(maxlen=voters - 1)
        self.survived = 1
        self.mistakes = 0

    def learn(self, rows: sparse.csr_array, y: np.ndarray) -> None:
        for columns, label in zip(np.split(rows.indices, rows.indptr[1:-1]), y, strict=True):
            scores = self.weights[columns].sum(axis=0)
            own, scores[label] = scores[label], -np.inf
            rival = scores.argmax()
            self.mistakes += own <= scores[rival]
            if own - scores[rival] >= THRESHOLD:
                self.survived += 1
                continue
            change = np.zeros_like(scores)
            change[[label, rival]] = self.rate, -self.rate
            self.weights[columns] += change
            self.updates.append(Update(columns.copy(), change, self.survived))
            self.survived = 1

    def scores(self, rows: sparse.csr_array) -> np.ndarray:
        return rows @ self.weights

    def votes(self, rows: sparse.csr_array) -> np.ndarray:
        """Each class's share of the vote, in which a weight vector counts for as many texts as it lasted."""
        scores = self.scores(rows)[:, None, :]
        latest = list(reversed(self.updates))
        if latest:
            columns = np.concatenate([update.columns for update in latest])
            ends = np.cumsum([0, *(len(update.columns) for update in latest)])
            touched = sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(latest), rows.shape[1]))
            undone = (rows @ touched.T).toarray()[:, :, None] * [update.change for update in latest]
            scores = np.hstack([scores, scores - undone.cumsum(axis=1)])
        lasted = np.array([self.survived, *(update.survived for update in latest)])
        return lasted @ np.eye(scores.shape[2])[scores.argmax(axis=2)] / lasted.sum()
