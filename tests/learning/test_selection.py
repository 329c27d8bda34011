import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning import selection
from learning.classifier import SentimentClassifier
from learning.examples import Examples
from learning.selection import next_batch, select_batch, uncertainty


def select(probabilities, size, meaning=None, seed=0, **options):
    apart = np.eye(len(probabilities))
    meaning = apart if meaning is None else np.array(meaning, float)
    return select_batch(np.array(probabilities), meaning, apart, size, np.random.default_rng(seed), **options).tolist()


@given(st.integers(1, 40), st.integers(1, 5), st.integers(0, 50), st.integers(0, 1000))
def test_a_batch_is_full_distinct_and_repeatable(rows, labels, size, seed):
    rng = np.random.default_rng(seed)
    probabilities, meaning = rng.dirichlet(np.ones(labels), rows), rng.normal(size=(rows, 4))
    batch = select(probabilities, size, meaning, seed)
    assert len(set(batch)) == len(batch) == min(size, rows)
    assert set(batch) <= set(range(rows))
    assert batch == select(probabilities, size, meaning, seed)


def test_the_least_certain_come_first():
    assert select([[0.9, 0.1], [0.5, 0.5], [0.3, 0.7]], 3) == [1, 2, 0]


def test_ties_are_broken_at_random():
    assert select([[0.5, 0.5]] * 30, 5, seed=1) != select([[0.5, 0.5]] * 30, 5, seed=2)


def test_a_batch_spreads_over_topics():
    probabilities = [[0.5, 0.5], [0.51, 0.49], [0.52, 0.48], [0.6, 0.4]]
    assert select(probabilities, 2, meaning=[[1, 0], [1, 0.1], [1, -0.1], [-1, 0]]) == [0, 3]


def test_a_hint_of_a_rare_label_beats_doubt_between_common_ones():
    assert select([[0.55, 0.449, 0.001]] * 99 + [[0.7, 0.28, 0.02]], 1) == [99]


def test_doubt_about_a_target_brings_a_plain_tweet_forward():
    assert select([[0.6, 0.4], [0.01, 0.99]], 1, other_doubts=np.array([0, 0.95])) == [1]


@pytest.mark.parametrize("vectors", [True, False])
def test_a_flood_of_near_duplicates_takes_one_place(tweets, vectors):
    pool, labels = tweets(100, vectors=vectors)
    spam = [f"win a free phone today by following this account and sharing the code {number}" for number in range(400)]
    spam_vectors = np.random.default_rng(0).normal(0, 0.1, (400, 14))
    candidates = Examples(pool.texts + spam, np.vstack([pool.vectors, spam_vectors]) if vectors else None)
    batch = next_batch(SentimentClassifier([-1, 0, 1]).fit(pool, labels), candidates, 50, np.random.default_rng(0))
    assert len(batch) == 50
    assert (batch >= 100).sum() == 1


def test_the_shortlist_of_a_large_pool_holds_its_doubtful_tweets(tweets, monkeypatch):
    monkeypatch.setattr(selection, "SHORTLIST", 100)
    model = SentimentClassifier([-1, 0, 1]).fit(*tweets(25))
    pool, _ = tweets(2000, seed=1)
    doubts = uncertainty(model.predict_proba(pool))
    assert doubts[next_batch(model, pool, 10, np.random.default_rng(0))].mean() > np.quantile(doubts, 0.95)
