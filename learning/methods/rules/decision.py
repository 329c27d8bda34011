"""Decides a tweet's polarity from its terms' scores (section 3.5 of the paper)."""

import numpy as np
from scipy.special import softmax

from learning.methods.polar import PolarityClassifier
from learning.methods.rules.normalising import terms
from learning.methods.rules.scoring import scores

OBJECTIVE_WEIGHT = 1 / 5
# Negative words are rarer than positive ones, and tell more.
NEGATIVE_WEIGHT = 1.5
RATIO_WEIGHT = 0.5


class Rules(PolarityClassifier):
    def _judge(self, texts: list[str]) -> np.ndarray:
        return softmax([margins(scores(terms(text))) for text in texts], axis=1)


def margins(polarities: list[float]) -> np.ndarray:
    """The support for negative, neutral and positive, of which the largest wins.

    A polarity must outweigh the other by more than the objective terms weigh. Else the tweet is objective or mixed.
    The share of the terms that each class has decides close cases.
    """
    positive = sum(score for score in polarities if score > 0)
    negative = -NEGATIVE_WEIGHT * sum(score for score in polarities if score < 0)
    objective = OBJECTIVE_WEIGHT * max(polarities.count(0), 1)
    ratios = np.bincount(np.sign(polarities).astype(int) + 1, minlength=3) / max(len(polarities), 1)
    return np.array([negative - positive, objective, positive - negative]) + RATIO_WEIGHT * ratios
