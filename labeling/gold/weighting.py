"""Each label's probability, from votes weighted by how reliable their annotators prove to be.

Dawid and Skene (1979), "Maximum likelihood estimation of observer error-rates using the EM algorithm", with a
Dirichlet prior on each confusion matrix so that an annotator with few votes counts as an ordinary one.
"""

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeling.gold.rules import Ballot

Floats = NDArray[np.float64]

# Imaginary votes for each true label: spread over all labels, and given to the right one.
PRIOR_SPREAD, PRIOR_RIGHT = 1.0, 2.0
MAX_ROUNDS = 30
TOLERANCE = 1e-4
DIGITS = 4


class VoteTable(NamedTuple):
    """A place in each array is one vote. Questions, annotators and labels are numbered from 0."""

    question: NDArray[np.intp]
    annotator: NDArray[np.intp]
    label: NDArray[np.intp]


def weigh(ballots: Iterable[Ballot], labels: Sequence[Hashable]) -> Iterator[dict[Any, float] | None]:
    """Each ballot's probabilities in turn; None where no vote names a label. Tweets and targets are fitted apart."""
    codes = {label: code for code, label in enumerate(labels)}
    annotators: dict[Hashable, int] = {}
    votes, sizes, places = (array("i"), array("i")), [0, 0], array("i")
    for ballot in ballots:
        level = int(ballot.is_target)
        cast = [vote for vote in zip(ballot.annotators, ballot.labels, strict=True) if vote[1] is not None]
        for annotator, label in cast:
            votes[level].extend((sizes[level], annotators.setdefault(annotator, len(annotators)), codes[label]))
        places.append(level if cast else -1)
        sizes[level] += bool(cast)
    tables = (VoteTable(*np.array(level, dtype=np.intp).reshape(-1, 3).T.copy()) for level in votes)
    rows = [iter(dawid_skene(table, len(labels)).round(DIGITS)) for table in tables]
    return (dict(zip(labels, next(rows[level]).tolist(), strict=True)) if level >= 0 else None for level in places)


def dawid_skene(votes: VoteTable, label_count: int) -> Floats:
    """A row of probabilities for each question, starting from the shares of its votes."""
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
