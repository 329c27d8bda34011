"""The learning curve, and whether more labels still pay."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from learning.calibration import calibrated, fit_calibration
from learning.classifier import SentimentClassifier, split_rows
from learning.evaluation import f1
from learning.examples import Examples, as_examples
from learning.folds import Folds, assign_folds
from learning.scheme import vote_shares

PARTS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
MIN_LABELS = 10
# With fewer labels than this, the curve is too noisy to extend.
ADVICE_LABELS = 100
WORTHWHILE_GAIN = 0.01

Curve = Sequence[tuple[int, float]]


def learning_curve(
    model: SentimentClassifier,
    examples: Examples | Sequence[str],
    votes: ArrayLike,
    groups: ArrayLike | None = None,
    in_sample: ArrayLike | None = None,
) -> Curve:
    """The held-out F1 of a fitted model's recipe on the random sample, as it learns from more and more labels."""
    shares = vote_shares(votes, len(model.polarities))
    rows, _ = split_rows(shares)
    views = model.features_.views(as_examples(examples)[rows])
    folds = Folds(
        views, shares[rows], assign_folds(rows if groups is None else np.asarray(groups)[rows]), model.polarities
    )
    scored = np.ones(len(rows), bool) if in_sample is None else np.asarray(in_sample, bool)[rows]
    curve = []
    for size in (round(part * len(rows)) for part in PARTS):
        if size >= MIN_LABELS and scored.any():
            held_out = folds.fit(model.recipe_.weights, np.arange(len(rows)) < size).held_out
            predicted = model.decide(calibrated(held_out, fit_calibration(held_out, folds.shares)))
            curve.append((size, f1(folds.shares[scored], predicted[scored], model.polarities)))
    return curve


def gain_from_doubling(curve: Curve) -> float | None:
    """The F1 that twice the labels would add, if the error goes on falling with the square root of their number."""
    if len(curve) < 3 or curve[-1][0] < ADVICE_LABELS:
        return None
    sizes, scores = np.array(curve[-4:]).T
    slope = np.polyfit(sizes**-0.5, scores, 1)[0]
    return max(float(slope * ((2 * sizes[-1]) ** -0.5 - sizes[-1] ** -0.5)), 0)
