"""Chooses which tweets to label next: doubtful ones that differ from one another."""

import numpy as np
from sklearn.base import BaseEstimator

from learning.classifier import SentimentClassifier
from learning.examples import Examples
from learning.features import ANCHOR_SCORES

SHORTLIST = 10_000
# A batch is drawn from this many times as many doubtful rows.
CHOICE = 10
NEAR_DUPLICATE = 0.85
# A label with a smaller share than this is treated as if it had this share.
RARE = 0.1


def uncertainty(probabilities: np.ndarray) -> np.ndarray:
    """1 where the two likeliest labels are level, and 0 where one is certain."""
    ranked = np.sort(probabilities, axis=1)
    return 1 - ranked[:, -1] + ranked[:, -2:-1].sum(axis=1)


def next_batch(
    model: BaseEstimator,
    candidates: Examples,
    size: int,
    rng: np.random.Generator,
    other_doubts: np.ndarray | None = None,
) -> np.ndarray:
    """Rows of `candidates` in the order to serve them. `other_doubts` is the uncertainty about their targets."""
    if not len(candidates):
        return np.empty(0, int)
    other_doubts = np.zeros(len(candidates)) if other_doubts is None else other_doubts
    rows = _shortlist(model, candidates, rng, other_doubts)
    listed = candidates[rows]
    probabilities = model.predict_proba(listed if isinstance(model, SentimentClassifier) else listed.texts)
    vectors = _wording(listed) if listed.vectors is None else listed.vectors[:, :-ANCHOR_SCORES]
    return rows[select_batch(probabilities, vectors, size, rng, other_doubts[rows])]


def select_batch(
    probabilities: np.ndarray,
    vectors: np.ndarray,
    size: int,
    rng: np.random.Generator,
    other_doubts: np.ndarray | None = None,
) -> np.ndarray:
    """Up to `size` rows. Each pick lowers the worth of the rows that resemble it, and rules out its near-duplicates."""
    worth = _worth(probabilities, other_doubts) + rng.uniform(0, 1e-6, len(probabilities))
    rows = np.argsort(-worth)[: CHOICE * size]
    worth = worth[rows]
    directions = vectors[rows].astype(np.float32) - vectors[:1000].mean(axis=0, dtype=np.float32)
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-9)
    picked: list[int] = []
    while len(picked) < size and worth.any():
        best = int(worth.argmax())
        picked.append(best)
        likeness = np.clip(directions @ directions[best], 0, 1)
        worth *= np.where(likeness < NEAR_DUPLICATE, 1 - likeness**2, 0)
        worth[best] = 0
    return rows[picked]


def _worth(probabilities: np.ndarray, other_doubts: np.ndarray | None) -> np.ndarray:
    """Uncertainty after lifting the rare labels, whose borders would otherwise never be reached."""
    lifted = probabilities / np.clip(probabilities.mean(axis=0) / RARE, 1e-9, 1)
    doubts = uncertainty(lifted / lifted.sum(axis=1, keepdims=True))
    return doubts if other_doubts is None else np.maximum(doubts, other_doubts)


def _shortlist(
    model: BaseEstimator, candidates: Examples, rng: np.random.Generator, other_doubts: np.ndarray
) -> np.ndarray:
    if len(candidates) > SHORTLIST and isinstance(model, SentimentClassifier) and candidates.vectors is not None:
        return np.sort(np.argsort(-_worth(model.rough_proba(candidates.vectors), other_doubts))[:SHORTLIST])
    return np.sort(rng.permutation(len(candidates))[:SHORTLIST])


def _wording(examples: Examples) -> np.ndarray:
    """Stands in for embeddings: each text's word n-grams, folded into a short vector."""
    words = examples.surface("en").words.tocoo()
    folded = np.zeros((len(examples), 512), np.float32)
    folded[words.row, words.col % folded.shape[1]] = 1
    return folded
