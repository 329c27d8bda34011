import numpy as np
import pytest

from learning.methods import METHODS, AuthoredText
from learning.methods.co_training import quotas
from learning.methods.distant import take_markers

THREE = (-1, 0, 1)


@pytest.fixture
def few_labels(make_tweets):
    texts, y = make_tweets(240)
    return texts, np.where(np.arange(240) < 60, y, -1), y


def test_self_training_that_trusts_nothing_is_the_svm(few_labels):
    texts, given, _ = few_labels
    cautious = METHODS["self-training"].build(THREE, threshold=1).fit(texts, given)
    np.testing.assert_array_equal(cautious.transduction_, given)
    np.testing.assert_array_equal(cautious.predict(texts), METHODS["svm"].build(THREE).fit(texts, given).predict(texts))


def test_self_training_grows_each_class_at_a_limited_pace(few_labels):
    texts, given, truth = few_labels
    labels = METHODS["self-training"].build(THREE, threshold=0.5, rounds=4).fit(texts, given).transduction_
    assert np.bincount(labels[labels >= 0]).tolist() == [24, 24, 24]
    np.testing.assert_array_equal(labels[labels >= 0], truth[labels >= 0])


def test_co_training_quotas_are_the_surveys_on_its_class_sizes():
    assert quotas(np.array([1807, 5325, 4215, 0])).tolist() == [2, 4, 3, 0]


def test_each_view_promotes_its_quota_in_a_round(few_labels):
    texts, given, _ = few_labels
    labels = METHODS["co-training"].build(THREE, rounds=1, pool_share=0.5).fit(texts, given).transduction_
    assert np.bincount(labels[labels >= 0]).tolist() == [26, 26, 26]


def test_a_topic_that_lacks_a_class_still_predicts_it():
    football, cooking = "goal striker referee league match", "oven flour butter recipe dough"
    texts = [f"{football} {word}" for word in ("awful", "great")] + [f"{cooking} {word}" for word in ("great", "today")]
    model = METHODS["topic-mixture"].build(THREE, topics=2).fit(texts * 20, [0, 2, 2, 1] * 20)
    assert sorted(topic.classes_.tolist() for topic in model.models_.values()) == [[0, 2], [1, 2]]
    assert model.predict_proba([f"{cooking} awful terrible"])[0].argmax() == 0


def test_labels_travel_through_unlabelled_tweets():
    texts = ["alpha", "beta", "alpha gamma", "beta delta"]
    model = METHODS["label-propagation"].build((None, None)).fit(texts, [0, 1, -1, -1])
    assert model.predict(["gamma", "delta"]).tolist() == [0, 1]


def test_labels_travel_through_authors():
    texts = [AuthoredText.by("first", "alpha"), AuthoredText.by("second", "beta")]
    model = METHODS["label-propagation"].build((None, None)).fit(texts, [0, 1])
    assert model.predict([AuthoredText.by(author, "gamma") for author in ("second", "first")]).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("new phone :)", ("new phone", 2)),
        ("new phone :D", ("new phone", 2)),
        ("new phone 😢", ("new phone", 0)),
        ("new phone #fail", ("new phone", 0)),
        ("great phone #monday", ("great phone #monday", 1)),
        ("new phone :) :(", ("new phone", -1)),
    ],
)
def test_distant_supervision_takes_its_label_from_markers_and_hides_them(text, expected):
    assert take_markers(text) == expected


@pytest.mark.parametrize("name", ["distant-supervision", "rules"])
def test_methods_that_need_no_labels_ignore_them(name, few_labels):
    texts, _, truth = few_labels
    blind, misled = (METHODS[name].build(THREE).fit(texts, y) for y in (np.full(240, -1), 2 - truth))
    np.testing.assert_allclose(blind.predict_proba(texts), misled.predict_proba(texts))
