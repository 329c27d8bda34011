import io

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge

from learning import ridge
from learning.classifier import SentimentClassifier
from learning.curve import gain_from_doubling, learning_curve
from learning.evaluation import calibration_error
from learning.examples import Examples

POLARITIES = [-1, 0, 1]


def first(labels, count):
    return np.where(np.arange(len(labels)) < count, labels, -1)


@pytest.mark.parametrize("vectors", [True, False])
def test_it_learns_with_and_without_an_encoder(tweets, vectors):
    pool, labels = tweets(200, vectors=vectors)
    test, truth = tweets(200, seed=1, vectors=vectors)
    assert clone(SentimentClassifier(POLARITIES)).fit(pool, first(labels, 60)).score(test, truth) > 0.9


@pytest.mark.parametrize("polarities", [POLARITIES, [None] * 3, [-1, 0, 1, None, None], [None, 1, 1], [None]])
@pytest.mark.parametrize("vectors", [True, False])
@pytest.mark.parametrize("size", [1, 50])
def test_one_vote_gives_probabilities_for_every_label(tweets, polarities, vectors, size):
    pool, _ = tweets(size, vectors=vectors)
    probabilities = SentimentClassifier(polarities).fit(pool, first(np.zeros(size, int), 1)).predict_proba(pool)
    assert probabilities.shape == (size, len(polarities))
    assert probabilities.min() > 0
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_no_vote_is_an_error():
    with pytest.raises(ValueError, match="no label"):
        SentimentClassifier(POLARITIES).fit(["a", "b"], [-1, -1])


def test_empty_texts_can_be_learned_and_predicted():
    model = SentimentClassifier(POLARITIES).fit(["", " "], [1, 1])
    assert model.predict_proba(["", "new"]).argmax(axis=1).tolist() == [1, 1]
    assert model.predict([]).shape == (0,)


def test_polarity_stands_in_for_a_label_without_examples():
    model = SentimentClassifier(POLARITIES).fit(["on tuesday", "love it"], [1, 2])
    assert model.predict(["awful, I hate it"]).tolist() == [0]


def test_split_votes_are_learned_as_shares():
    texts = ["alpha", "beta"] * 60
    model = SentimentClassifier([None, None]).fit(texts, [[2, 1], [0, 3]] * 60)
    assert model.predict_proba(["alpha", "beta"])[:, 0] == pytest.approx([2 / 3, 0], abs=0.08)


def test_a_prior_is_kept_only_where_the_labels_bear_it_out(tweets):
    pool, labels = tweets(100, noise=0.2, vectors=False)

    def prior(votes):
        steps = SentimentClassifier(POLARITIES).fit(pool, first(votes, 40)).recipe_.steps()
        assert all(step.kept == (step.gain > 0) for step in steps)
        return next(step for step in steps if step.name == "polarity_prior")

    assert prior(labels).kept
    assert not prior(2 - labels).kept


def test_model_selection_waits_for_a_quarter_more_labels_or_an_encoder(tweets):
    pool, labels = tweets(60)
    recipe = SentimentClassifier(POLARITIES).fit(pool.texts, first(labels, 40)).recipe_
    model = SentimentClassifier(POLARITIES, recipe=recipe)
    assert model.fit(pool.texts, first(labels, 49)).recipe_ is recipe
    assert model.fit(pool.texts, first(labels, 50)).recipe_.labels == 50
    assert "encoder" in model.fit(pool, first(labels, 41)).recipe_.weights


def test_held_out_predictions_never_see_a_duplicate(tweets):
    pool, labels = tweets(100, noise=1)
    groups = np.tile(np.arange(100), 3)

    def held_out_accuracy(groups_given):
        model = SentimentClassifier(POLARITIES).fit(pool[groups], labels[groups], groups_given)
        return np.mean(model.held_out_.argmax(axis=1) == labels[groups])

    assert held_out_accuracy(groups) < 0.48
    assert held_out_accuracy(None) > 0.65


def test_probabilities_are_calibrated_where_labels_overlap(tweets):
    pool, labels = tweets(3500)
    blurred = Examples(["same words"] * 3500, pool.vectors + np.random.default_rng(0).normal(0, 1.5, (3500, 14)))
    probabilities = SentimentClassifier(POLARITIES).fit(blurred[:500], labels[:500]).predict_proba(blurred[500:])
    assert probabilities.max(axis=1).mean() < 0.8
    assert calibration_error(labels[500:], probabilities) < 0.05


@pytest.mark.parametrize("vectors", [True, False])
def test_a_saved_model_predicts_the_same(tweets, vectors):
    pool, labels = tweets(80, vectors=vectors)
    model, file = SentimentClassifier([-1, None, 1], "es").fit(pool, first(labels, 40)), io.BytesIO()
    model.save(file)
    loaded = SentimentClassifier.load(io.BytesIO(file.getvalue()))
    assert np.array_equal(loaded.predict_proba(pool), model.predict_proba(pool))
    assert np.array_equal(loaded.predict(pool), model.predict(pool))
    assert loaded.recipe_ == model.recipe_


def test_a_model_with_an_encoder_refuses_other_vectors(tweets):
    model = SentimentClassifier(POLARITIES).fit(*tweets(10))
    for examples in (["love"], Examples(["love"], np.ones((1, 5)))):
        with pytest.raises(ValueError, match="needs vectors"):
            model.predict(examples)


@pytest.mark.parametrize("kernel_rows", [0, 1000])
def test_each_fold_of_the_solver_is_scikit_learns_ridge(monkeypatch, kernel_rows):
    monkeypatch.setattr(ridge, "KERNEL_ROWS", kernel_rows)
    rng = np.random.default_rng(0)
    features, targets = rng.normal(size=(50, 8)).astype(np.float32), rng.normal(size=(50, 3))
    used = rng.random((50, 4)) < 0.7
    kernel = ridge.Kernels({"lexicon": features}).weighted({"lexicon": 0.25})
    _, fitted = ridge.solve(kernel, targets[:, None], used, np.full(50, 2))
    scaled = np.column_stack([features / 2, np.full(50, ridge.INTERCEPT_VARIANCE**0.5)])
    for fold, rows in enumerate(used.T):
        expected = Ridge(alpha=2, fit_intercept=False).fit(scaled[rows], targets[rows]).predict(scaled)
        assert fitted[:, fold] == pytest.approx(expected, abs=0.02)


def test_the_learning_curve_rises_with_the_labels(tweets):
    pool, labels = tweets(200, noise=0.1)
    curve = learning_curve(SentimentClassifier([None] * 3).fit(pool, labels), pool, labels)
    assert [size for size, _ in curve] == [12, 25, 50, 100, 200]
    assert curve[-1][1] > curve[0][1]


def test_more_labels_pay_while_the_curve_still_rises():
    rising = [(size, 0.8 - 2 / size**0.5) for size in (50, 100, 200, 400)]
    assert gain_from_doubling(rising) == pytest.approx(2 / 400**0.5 - 2 / 800**0.5)
    assert gain_from_doubling([(size, 0.7) for size, _ in rising]) == pytest.approx(0)
    assert gain_from_doubling(rising[:2]) is None
