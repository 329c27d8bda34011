"""A label scheme, and labels as a matrix of vote shares."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

# One entry for each label, in the scheme's order: 1 positive, -1 negative, 0 neutral, None for no polarity.
Polarities = Sequence[int | None]

UNLABELLED = -1
_USUAL_POLARITIES = {"positive": 1, "negative": -1, "neutral": 0}


def polarities_by_name(labels: Sequence[str]) -> list[int | None]:
    return [_USUAL_POLARITIES.get(label.casefold()) for label in labels]


def scored_labels(polarities: Polarities) -> list[int]:
    """The labels whose F1 is averaged: the positive and negative ones, or all where the scheme lacks either."""
    if 1 in polarities and -1 in polarities:
        return [label for label, polarity in enumerate(polarities) if polarity]
    return list(range(len(polarities)))


def vote_shares(labels: ArrayLike, label_count: int) -> np.ndarray:
    """A row of shares for each question, all zero where it is unlabelled.

    `labels` holds either a label's number (or UNLABELLED) or a row of vote counts for each question.
    """
    labels = np.asarray(labels)
    if labels.ndim == 1:
        return (labels[:, None] == np.arange(label_count)).astype(float)
    totals = labels.sum(axis=1, keepdims=True)
    return labels / np.where(totals > 0, totals, 1)
