"""Alpha over entities, from each annotator's most frequent label for each entity (none on a tie)."""

import numpy as np

from labeling.agreement import alpha
from labeling.agreement.alpha import Estimate, dense
from labeling.agreement.table import tally

# Each resample counts every vote again. A standard error needs fewer of them than a percentile does.
RESAMPLES = 200
ONE_OPINION = "Every annotator's most frequent label is the same for every entity, so there is nothing to tell apart."
NO_PAIRS = "No entity has a most frequent label from two annotators yet."


class _Opinions:
    """The votes sorted into cells: one for each entity, annotator and label."""

    def __init__(self, votes: np.ndarray) -> None:
        self.labels = int(votes["label"].max()) + 1
        entities, annotators = dense(votes["entity"]), dense(votes["annotator"])
        team = annotators.max() + 1
        keys = (entities * team + annotators) * self.labels + votes["label"]
        cells, self.cell_of_vote = np.unique(keys, return_inverse=True)
        self.opinion, self.label = dense(cells // self.labels), cells % self.labels
        self.entity = cells // self.labels // team

    def counts(self, weights: np.ndarray) -> np.ndarray:
        """For each entity and label, how many annotators gave it that label most often."""
        sizes = np.bincount(self.cell_of_vote, weights)
        most = np.full(self.opinion[-1] + 1, 0.5)  # Below one vote, so that an empty cell never wins.
        np.maximum.at(most, self.opinion, sizes)
        top = np.flatnonzero(sizes == most[self.opinion])
        opinions = self.opinion[top]
        top = top[np.bincount(opinions)[opinions] == 1]
        return tally(self.entity[top], self.label[top], self.labels)


def entity_estimate(votes: np.ndarray, *, ordinal: bool = False) -> Estimate:
    """The interval is centred on alpha, since resampling breaks ties and drops rare entities, which shifts it."""
    if not len(votes):
        return Estimate(reason=NO_PAIRS)
    opinions = _Opinions(votes)
    counts = opinions.counts(np.ones(len(votes)))
    units, value = int((counts.sum(axis=1) >= 2).sum()), _alpha(counts, ordinal)
    if np.isnan(value):
        return Estimate(units=units, reason=ONE_OPINION if units else NO_PAIRS)
    random, tweets = np.random.default_rng(alpha.SEED), dense(votes["tweet"])
    size = tweets.max() + 1
    draws = (np.bincount(random.integers(size, size=size), minlength=size).astype(float) for _ in range(RESAMPLES))
    resampled = np.array([_alpha(opinions.counts(weights[tweets]), ordinal) for weights in draws])
    margin = alpha.Z_95 * float(np.nanstd([value, *resampled]))
    return Estimate(value, max(value - margin, -1.0), min(value + margin, 1.0), units, *alpha.match_rates(counts))


def _alpha(counts: np.ndarray, ordinal: bool) -> float:
    if ordinal:
        return float(alpha.ordinal_alpha(alpha.ordinal_terms(counts[counts.sum(axis=1) >= 2]).sum(axis=0)))
    return float(alpha.nominal_alpha(alpha.nominal_terms(counts).sum(axis=0)))
