import numpy as np
from sklearn.base import BaseEstimator

from learning.routes import is_random_turn
from learning.simulation import simulate

POLARITIES = [-1, 0, 1]


def test_both_arms_agree_while_every_tweet_is_random_and_with_all_labels(tweets):
    pool, labels = tweets(180, noise=0.3)
    points = simulate(pool, labels, [tweets(300, seed=1, noise=0.3)], POLARITIES, [None, 20, 150, 999], seeds=1)
    assert [point.labels for point in points] == [180, 20, 150, 180]
    assert [point.f1 == point.random_f1 for point in points] == [True, True, False, True]
    assert all(60 < point.f1 < 90 for point in points)


def test_another_learner_gets_exactly_the_budget_with_the_random_route_mixed_in(tweets):
    pool, labels = tweets(2000, vectors=False)
    doubtful = set(pool.texts[:200])
    fits = []

    class Learner(BaseEstimator):
        def fit(self, texts, y):
            fits.append([text for text, label in zip(texts, y, strict=True) if label >= 0])
            return self

        def predict_proba(self, texts):
            return np.array([[0.34, 0.33, 0.33] if text in doubtful else [0.8, 0.1, 0.1] for text in texts])

        def predict(self, texts):
            return self.predict_proba(texts).argmax(axis=1)

    simulate(pool, labels, [(pool[:10], labels[:10])], POLARITIES, [200], seeds=1, learner=Learner())
    random_arm, queue = fits[-2:]
    assert len(set(queue)) == len(set(random_arm)) == 200
    assert {text for turn, text in enumerate(queue) if is_random_turn(turn)} <= set(random_arm)
    assert {text for turn, text in enumerate(queue) if not is_random_turn(turn)} <= doubtful
