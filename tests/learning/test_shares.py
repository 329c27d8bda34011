import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.shares import Stratum, estimate_shares


def population(rng, size, shares, skill):
    """Labels, and predictions that lean towards the first label whatever the truth."""
    labels = rng.choice(len(shares), size, p=shares)
    odds = np.exp(skill * np.eye(len(shares))[labels] + rng.normal(size=(size, len(shares))) + np.eye(len(shares))[0])
    return labels, odds / odds.sum(axis=1, keepdims=True)


def sampled(rng, labels, predictions, count, predicted=None):
    rows = rng.choice(len(labels), count, replace=False)
    known = predictions if predicted is None else predictions[rng.choice(len(labels), predicted, replace=False)]
    return Stratum(len(labels), known, labels[rows], predictions[rows])


def widths(estimates):
    return np.mean([np.subtract(estimate.high, estimate.low) for estimate in estimates])


@pytest.mark.parametrize(("counts", "predicted"), [((150, 50), None), ((15, 5), None), ((150, 50), 250)])
def test_intervals_cover_the_truth_of_unequal_imports_despite_a_biased_model(counts, predicted):
    rng = np.random.default_rng(0)
    imports = [population(rng, 1500, [0.1, 0.3, 0.6], skill=3), population(rng, 500, [0.7, 0.27, 0.03], skill=3)]
    truth = np.bincount(np.concatenate([labels for labels, _ in imports])) / 2000
    samples = [[sampled(rng, *one, n, predicted) for one, n in zip(imports, counts, strict=True)] for _ in range(1000)]
    estimates = [estimate_shares(strata) for strata in samples]
    assert np.mean([(e.low <= truth) & (truth <= e.high) for e in estimates], axis=0).min() >= 0.93
    assert widths(estimates[:100]) < widths(estimate_shares(strata, use_model=False) for strata in samples[:100])


def test_a_useless_model_costs_next_to_nothing():
    rng = np.random.default_rng(0)
    stratum = sampled(rng, *population(rng, 5000, [0.2, 0.3, 0.5], skill=0), 200)
    assert widths([estimate_shares([stratum])]) < 1.02 * widths([estimate_shares([stratum], use_model=False)])


def test_a_fully_labelled_import_is_known_exactly():
    predictions = np.full((2, 2), 0.5)
    shares = estimate_shares([Stratum(2, predictions, np.array([[1, 1], [3, 0]]), predictions)])
    assert shares.low == shares.share == shares.high == [0.75, 0.25]


def test_an_import_without_a_sample_could_hold_anything():
    predictions = np.full((10, 2), 0.5)
    known = Stratum(10, predictions, np.zeros(10, int), predictions)
    shares = estimate_shares([known, Stratum(30, predictions, np.zeros(0), predictions[:0])])
    assert (shares.low, shares.share, shares.high) == ([0.25, 0], [0.625, 0.375], [1, 0.75])


@given(st.lists(st.tuples(st.integers(1, 60), st.floats(0, 1)), min_size=1, max_size=4), st.integers(0, 1000))
def test_shares_sum_to_one_and_lie_within_their_intervals(sizes, seed):
    rng = np.random.default_rng(seed)
    strata = [sampled(rng, *population(rng, size, [0, 0.1, 0.9], 2), round(part * size)) for size, part in sizes]
    shares = estimate_shares(strata)
    assert sum(shares.share) == pytest.approx(1)
    assert (np.diff([np.zeros(3), shares.low, shares.share, shares.high, np.ones(3)], axis=0) > -1e-9).all()
