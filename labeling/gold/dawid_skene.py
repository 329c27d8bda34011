"""Each label's probability, from votes weighted by how reliable their annotators prove to be.

Dawid and Skene (1979), "Maximum likelihood estimation of observer error-rates using the EM algorithm", with a
Dirichlet prior on each confusion matrix so that an annotator with few votes counts as an ordinary one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Imaginary votes for each true label: spread over all labels, and given to the right one.
PRIOR_SPREAD, PRIOR_RIGHT = 1.0, 2.0
MAX_ROUNDS = 30
TOLERANCE = 1e-4


class VoteTable(NamedTuple):
    """A place in each array is one vote. Questions, annotators and labels are numbered from 0."""

    question: NDArray[np.intp]
    annotator: NDArray[np.intp]
    label: NDArray[np.intp]


def dawid_skene(triples: Sequence[int], label_count: int) -> Floats:
    """A row of probabilities for each question. `triples` holds each vote's question, annotator and label in turn."""
    votes = VoteTable(*np.array(triples, dtype=np.intp).reshape(-1, 3).T.copy())
    if not len(votes.question):
        return np.empty((0, label_count))
    counts = np.stack([np.bincount(votes.question, votes.label == label) for label in range(label_count)])
    truth = counts / counts.sum(axis=0)
    for _ in range(MAX_ROUNDS):
        previous, truth = truth, _expect(votes, *_maximise(votes, truth))
        if np.abs(truth - previous).max() < TOLERANCE:
            break
    return truth.T


def _maximise(votes: VoteTable, truth: Floats) -> tuple[Floats, Floats]:
    """The labels' shares, and the confusion matrices by true label, annotator and given label."""
    label_count, annotator_count = len(truth), votes.annotator.max() + 1
    cell = votes.annotator * label_count + votes.label
    seen = np.stack([np.bincount(cell, row[votes.question], annotator_count * label_count) for row in truth])
    prior = PRIOR_SPREAD + PRIOR_RIGHT * np.eye(label_count)
    confusion = seen.reshape(label_count, annotator_count, label_count) + prior[:, None, :]
    shares = truth.sum(axis=1) + 1
    return shares / shares.sum(), confusion / confusion.sum(axis=2, keepdims=True)


def _expect(votes: VoteTable, shares: Floats, confusion: Floats) -> Floats:
    cell = votes.annotator * len(shares) + votes.label
    evidence = np.stack([np.bincount(votes.question, matrix.ravel()[cell]) for matrix in np.log(confusion)])
    evidence += np.log(shares)[:, None]
    likelihood = np.exp(evidence - evidence.max(axis=0))
    return likelihood / likelihood.sum(axis=0)
