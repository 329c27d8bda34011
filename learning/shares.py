"""Each label's share of a study, by prediction-powered inference (Angelopoulos et al. 2023).

The model's mean prediction over all tweets is corrected by its mean error on the random sample. A poor model
widens the interval, at worst to the sample's own, but does not bias it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from learning.scheme import vote_shares

# Below this, the weight that the predictions deserve cannot be told from the sample, and a variance is unreliable.
SMALL_SAMPLE = 10
TAIL = 0.025


@dataclass(frozen=True)
class Stratum:
    """One import, or its part in a subset such as one entity's targets."""

    size: int
    # Probabilities for all its questions, or for a random part of them.
    predictions: np.ndarray
    # Its questions in the random sample: their votes, and probabilities from a model that did not see them.
    sample_votes: np.ndarray
    sample_predictions: np.ndarray


@dataclass(frozen=True)
class Shares:
    """One value for each label, with a 95% interval."""

    share: list[float]
    low: list[float]
    high: list[float]
    sampled: int


def estimate_shares(strata: Sequence[Stratum], use_model: bool = True) -> Shares:
    """Strata count by their size. One with no sample may hold anything, and widens the intervals by its weight."""
    strata = [stratum for stratum in strata if stratum.size]
    total = sum(stratum.size for stratum in strata)
    sampled = [stratum for stratum in strata if len(stratum.sample_votes)]
    unsampled = [stratum for stratum in strata if not len(stratum.sample_votes)]
    unknown = sum(stratum.size for stratum in unsampled) / total
    guess = sum(stratum.size / total * stratum.predictions.mean(axis=0) for stratum in unsampled)
    share, low, high = _estimate(sampled, use_model) if sampled else np.zeros((3, strata[0].predictions.shape[1]))
    return Shares(
        share=(share * (1 - unknown) + guess).tolist(),
        low=(low * (1 - unknown)).tolist(),
        high=(high * (1 - unknown) + unknown).tolist(),
        sampled=sum(len(stratum.sample_votes) for stratum in sampled),
    )


def _estimate(strata: list[Stratum], use_model: bool) -> np.ndarray:
    weights = np.array([stratum.size for stratum in strata]) / sum(stratum.size for stratum in strata)
    means, variances = np.stack([_mean_and_variance(stratum, use_model) for stratum in strata], axis=1)
    share = np.maximum(weights @ means, 0)
    share /= share.sum()
    variance = weights**2 @ variances
    if not variance.any():
        return np.stack([share, share, share])
    # As Korn and Graubard (1998) do, take a binomial interval at the sample size that would have this variance:
    # a normal interval is too short for a rare label. Jeffreys' prior keeps it from being too long.
    plain_size = 1 / sum(weight**2 * _per_question_variance(s) for weight, s in zip(weights, strata, strict=True))
    smoothed = (share * plain_size + 0.5) / (plain_size + 1)
    size = smoothed * (1 - smoothed) / variance
    low, high = (betaincinv(share * size + 0.5, (1 - share) * size + 0.5, level) for level in (TAIL, 1 - TAIL))
    return np.stack([share, np.minimum(low, share), np.maximum(high, share)])


def _mean_and_variance(stratum: Stratum, use_model: bool) -> np.ndarray:
    votes = vote_shares(stratum.sample_votes, stratum.predictions.shape[1])
    count = len(votes)
    trust = np.zeros(votes.shape[1])
    if use_model and SMALL_SAMPLE <= count < stratum.size and len(stratum.predictions) > count:
        trust = _trust(votes, stratum.sample_predictions)
    errors = votes - trust * stratum.sample_predictions
    mean = errors.mean(axis=0)
    # Half a question on either side: a label that the sample missed is not thereby known to be absent.
    spread = (count * errors.var(axis=0) + 0.5 * (count + 0.5) / (count + 1)) / (count + 1)
    variance = spread * _per_question_variance(stratum)
    if trust.any():
        mean += trust * stratum.predictions.mean(axis=0, dtype=float)
        unpredicted = max(1 / len(stratum.predictions) - 1 / stratum.size, 0)
        variance = variance * count / (count - 2) + trust**2 * stratum.predictions.var(axis=0) * unpredicted
    return np.stack([mean, variance])


def _trust(votes: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    """The weight on the predictions that leaves the least variance, from 0 to 1, as in PPI++."""
    centred = predictions - predictions.mean(axis=0)
    return np.clip((centred * votes).mean(axis=0) / np.maximum(centred.var(axis=0), 1e-12), 0, 1)


def _per_question_variance(stratum: Stratum) -> float:
    """The variance of the sample's mean, if each question has variance 1 and none is drawn twice."""
    return max(1 / len(stratum.sample_votes) - 1 / stratum.size, 0)
