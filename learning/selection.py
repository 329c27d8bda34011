"""Chooses which tweets to label next: doubtful ones that differ from one another."""

import heapq

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from learning.classifier import SentimentClassifier
from learning.examples import Examples
from learning.features import ANCHOR_SCORES

SHORTLIST = 4000
# A label with a smaller share than this is treated as if it had this share.
RARE = 0.1
# The cosine between two texts' word n-grams from which they count as one.
NEAR_DUPLICATE = 0.65
WORDING_WIDTH = 512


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
    is_default = isinstance(model, SentimentClassifier)
    wording = _folded(listed.surface(model.language if is_default else "en").words)
    probabilities = model.predict_proba(listed if is_default else listed.texts)
    meaning = wording if listed.vectors is None else listed.vectors[:, :-ANCHOR_SCORES]
    return rows[select_batch(probabilities, meaning, wording, size, rng, other_doubts[rows])]


def select_batch(
    probabilities: np.ndarray,
    meaning: np.ndarray,
    wording: np.ndarray,
    size: int,
    rng: np.random.Generator,
    other_doubts: np.ndarray | float = 0,
) -> np.ndarray:
    """Up to `size` rows. Each pick lowers the worth of rows of like `meaning`, and bars those with its `wording`."""
    worth = _worth(probabilities, other_doubts)
    centre = meaning[:: 1 + len(meaning) // 500].mean(axis=0, dtype=np.float32)
    meanings, wordings = (np.empty((size, vectors.shape[1]), np.float32) for vectors in (meaning, wording))
    heap = list(zip((-worth).tolist(), rng.random(len(worth)).tolist(), range(len(worth)), strict=True))
    heapq.heapify(heap)
    picked: list[int] = []
    while heap and len(picked) < size:
        _, tiebreak, row = heapq.heappop(heap)
        count = len(picked)
        meanings[count], wordings[count] = _direction(meaning[row] - centre), _direction(wording[row])
        if (wordings[:count] @ wordings[count] >= NEAR_DUPLICATE).any():
            continue
        likeness = np.clip(meanings[:count] @ meanings[count], 0, 1)
        left = float(worth[row] * np.prod(1 - likeness**2))
        # Worth only ever falls, so a row that still leads once it is brought up to date is the best one.
        if heap and left < -heap[0][0] - 1e-6:
            heapq.heappush(heap, (-left, tiebreak, row))
        else:
            picked.append(row)
    return np.array(picked, int)


def _worth(probabilities: np.ndarray, other_doubts: np.ndarray | float) -> np.ndarray:
    """Uncertainty after lifting the rare labels, whose borders would otherwise never be reached."""
    lifted = probabilities / np.clip(probabilities.mean(axis=0) / RARE, 1e-9, 1)
    # A lift makes a rare label level with the likeliest at most, or the best leads would look like sure things.
    lifted = np.minimum(lifted, probabilities.max(axis=1, keepdims=True))
    return np.maximum(uncertainty(lifted / lifted.sum(axis=1, keepdims=True)), other_doubts)


def _shortlist(
    model: BaseEstimator, candidates: Examples, rng: np.random.Generator, other_doubts: np.ndarray
) -> np.ndarray:
    """Reading a text is slow, so a large pool is narrowed first: by its vectors, or else at random."""
    can_rank = isinstance(model, SentimentClassifier) and model.uses_encoder_ and len(candidates) > SHORTLIST
    if can_rank and candidates.vectors is not None:
        return np.argsort(-_worth(model.rough_proba(candidates.vectors), other_doubts))[:SHORTLIST]
    return rng.permutation(len(candidates))[:SHORTLIST]


def _folded(ngrams: sparse.csr_array) -> np.ndarray:
    """Each text's n-grams in a short vector. Signs that depend on the n-gram make collisions cancel out."""
    entries = ngrams.tocoo()
    folded = np.zeros((ngrams.shape[0], WORDING_WIDTH), np.int8)
    folded[entries.row, entries.col % WORDING_WIDTH] = entries.col // WORDING_WIDTH % 2 * 2 - 1
    return folded


def _direction(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)
