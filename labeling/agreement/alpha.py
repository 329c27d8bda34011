"""Krippendorff's alpha, with a 95% interval from resampling tweets.

Krippendorff, "Computing Krippendorff's Alpha-Reliability", 2011. Every function takes `counts`, with a row for each
unit and a column for each label, so missing votes need no mark. Alpha depends only on sums over units, which makes a
resample, or the study without one annotator, a matter of adding up rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

RESAMPLES = 1000
SEED = 0
NORMAL = NormalDist()
Z_95 = NORMAL.inv_cdf(0.975)
# Weights drawn at a time, which bounds the memory of a bootstrap.
BATCH = 2_000_000

NO_PAIRS = "No question has two votes yet."
ONE_LABEL = "All votes are for the same label, so there is no variation to agree on."


@dataclass(frozen=True)
class Estimate:
    """Alpha and its interval, or the reason why it is undefined. `units` have two votes or more.

    `observed` is the share of pairs of votes that match, and `chance` the share that would if votes were shuffled.
    """

    alpha: float | None = None
    low: float | None = None
    high: float | None = None
    units: int = 0
    observed: float | None = None
    chance: float | None = None
    reason: str | None = None


def estimate(counts: np.ndarray, tweets: np.ndarray | None = None, *, ordinal: bool = False) -> Estimate:
    """Units with the same value in `tweets` are resampled together. For `ordinal`, columns are in the scale's order."""
    pairable = counts.sum(axis=1) >= 2
    counts = counts[pairable]
    used = counts.any(axis=0)
    if used.sum() < 2:
        return Estimate(units=len(counts), reason=ONE_LABEL if len(counts) else NO_PAIRS)
    terms, alpha_of = (ordinal_terms, ordinal_alpha) if ordinal else (nominal_terms, nominal_alpha)
    tweets = np.arange(len(counts)) if tweets is None else dense(tweets[pairable])
    units, kind_of_unit, frequency = _kinds_of_tweet(counts[:, used], tweets)
    kinds = sum_rows(terms(units), kind_of_unit)
    alpha = float(alpha_of(frequency @ kinds))
    return Estimate(alpha, *_interval(alpha, kinds, frequency, alpha_of), len(counts), *match_rates(counts))


def match_rates(counts: np.ndarray) -> tuple[float, float]:
    matrix = coincidences(counts)
    totals, votes = matrix.sum(axis=0), matrix.sum()
    return float(matrix.trace() / votes), float(totals @ (totals - 1) / (votes * (votes - 1)))


def nominal_terms(counts: np.ndarray) -> np.ndarray:
    """What each unit adds to alpha's sums: its mismatched pairs, then its votes for each label. Zero if unpairable."""
    votes = counts.sum(axis=1)
    mismatches = (votes**2 - (counts**2).sum(axis=1)) / np.maximum(votes - 1, 1)
    return np.column_stack([mismatches, counts * (votes >= 2)[:, None]])


def nominal_alpha(sums: np.ndarray) -> np.ndarray:
    """Alpha from the sum of `nominal_terms`, along the last axis. NaN where it is undefined."""
    observed, totals = sums[..., 0], sums[..., 1:]
    votes = totals.sum(axis=-1)
    return _alpha(observed, votes**2 - (totals**2).sum(axis=-1), votes)


def ordinal_terms(counts: np.ndarray) -> np.ndarray:
    """Each pairable unit's coincidences of two different labels, then its votes for each label."""
    first, second = np.triu_indices(counts.shape[1], 1)
    return np.column_stack([counts[:, first] * counts[:, second] / (counts.sum(axis=1, keepdims=True) - 1), counts])


def ordinal_alpha(sums: np.ndarray) -> np.ndarray:
    labels = int((2 * sums.shape[-1]) ** 0.5)  # There are labels * (labels + 1) / 2 terms.
    first, second = np.triu_indices(labels, 1)
    coincidences, totals = sums[..., :-labels], sums[..., -labels:]
    ranks = totals.cumsum(axis=-1) - totals / 2
    distances = (ranks[..., first] - ranks[..., second]) ** 2
    expected = (totals[..., first] * totals[..., second] * distances).sum(axis=-1)
    return _alpha((coincidences * distances).sum(axis=-1), expected, totals.sum(axis=-1))


def _alpha(observed: np.ndarray, expected: np.ndarray, votes: np.ndarray) -> np.ndarray:
    return 1 - (votes - 1) * observed / np.where(expected > 0, expected, np.nan)


def coincidences(counts: np.ndarray) -> np.ndarray:
    """How often each label meets each other on a unit, weighted so that every pairable vote counts once."""
    counts = counts[counts.sum(axis=1) >= 2]
    weighted = counts / (counts.sum(axis=1, keepdims=True) - 1)
    return weighted.T @ counts - np.diag(weighted.sum(axis=0))


def dense(values: np.ndarray) -> np.ndarray:
    """Each value's rank among the distinct values."""
    return np.unique(values, return_inverse=True)[1]


def sum_rows(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(groups, column) for column in rows.T])


def _kinds_of_tweet(counts: np.ndarray, tweets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The units of one tweet of each kind, the kind of each of those, and how many tweets each kind has.

    Tweets whose units have the same counts are of one kind. Kinds are few, and owe nothing to the input's order.
    They are told apart by 64-bit hashes, which is far quicker than sorting rows.
    """
    random = np.random.default_rng(SEED)
    patterns = dense(counts @ random.integers(2**63, size=counts.shape[1]))
    hashes = np.zeros(tweets.max() + 1, np.int64)
    np.add.at(hashes, tweets, random.integers(2**63, size=patterns.max() + 1)[patterns])
    _, first, kinds, frequency = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    chosen = np.isin(tweets, first)
    return counts[chosen], kinds[tweets[chosen]], frequency


def _interval(
    alpha: float, kinds: np.ndarray, frequency: np.ndarray, alpha_of: Callable[[np.ndarray], np.ndarray]
) -> tuple[float, float]:
    """The bias-corrected and accelerated bootstrap interval (Efron 1987)."""
    random, tweets = np.random.default_rng(SEED), frequency.sum()
    batches = np.array_split(np.arange(RESAMPLES), min(RESAMPLES, 1 + RESAMPLES * len(kinds) // BATCH))
    sums = [random.multinomial(tweets, frequency / tweets, len(batch)) @ kinds for batch in batches]
    # A resample with a single label has no alpha, and no disagreement either.
    resampled = np.nan_to_num(alpha_of(np.concatenate(sums)), nan=1).round(12)
    below = (np.mean(resampled < round(alpha, 12)) + np.mean(resampled <= round(alpha, 12))) / 2
    bias = NORMAL.inv_cdf(float(np.clip(below, 1 / RESAMPLES, 1 - 1 / RESAMPLES)))
    acceleration = _acceleration(np.nan_to_num(alpha_of(frequency @ kinds - kinds), nan=1), frequency)
    shares = [NORMAL.cdf(bias + (bias + z) / (1 - acceleration * (bias + z))) for z in (-Z_95, Z_95)]
    low, high = np.quantile(resampled, shares)
    return min(float(low), alpha), max(float(high), alpha)


def _acceleration(without_one: np.ndarray, frequency: np.ndarray) -> float:
    influence = np.average(without_one, weights=frequency) - without_one
    spread = frequency @ influence**2
    return float(frequency @ influence**3 / (6 * spread**1.5)) if spread > 1e-24 else 0.0
