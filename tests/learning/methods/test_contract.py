import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from learning.methods import METHODS

THREE = (-1, 0, 1)
STS_GOLD = (-1, 0, 1, None, None)
AWKWARD = [
    "",
    " ",
    "a",
    "🙂",
    "مرحبا بالعالم",
    "日本語",
    "#",
    "@a http://example.org",
    "\x00",
    "aabb" * 300,
    "no " * 300,
]


@pytest.fixture(params=METHODS)
def method(request):
    return METHODS[request.param]


def half_labelled(y):
    return np.where(np.arange(len(y)) < len(y) // 2, y, -1)


def assert_probabilities(probabilities, shape):
    assert probabilities.shape == shape
    assert (probabilities >= 0).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_a_method_learns_plain_sentiment(method, make_tweets):
    texts, y = make_tweets(180)
    model = method.build(THREE).fit(texts, half_labelled(y))
    assert model.score(*make_tweets(90, seed=1)) > 0.75


def test_a_method_leaves_its_input_alone_and_survives_cloning_and_pickling(method, make_tweets):
    texts, y = make_tweets(60)
    given = half_labelled(y)
    model = method.build(THREE).fit(texts, given)
    np.testing.assert_array_equal(given, half_labelled(y))
    expected = model.predict_proba(texts)
    np.testing.assert_array_equal(model.predict(texts), expected.argmax(axis=1))
    np.testing.assert_allclose(pickle.loads(pickle.dumps(model)).predict_proba(texts), expected)
    np.testing.assert_allclose(clone(model).fit(texts, given).predict_proba(texts), expected)


def test_a_prediction_does_not_depend_on_the_texts_beside_it(method, make_tweets):
    model = method.build(THREE).fit(*make_tweets(30))
    texts, _ = make_tweets(9, seed=1)
    np.testing.assert_allclose(model.predict_proba(texts[:1]), model.predict_proba(texts)[:1], atol=1e-5)


def test_labels_with_no_example_or_one_keep_their_columns(method, make_tweets):
    texts, y = make_tweets(30)
    y[0] = 4
    probabilities = method.build(STS_GOLD).fit(texts, y).predict_proba(texts)
    assert_probabilities(probabilities, (30, 5))
    assert not probabilities[:, 3].any()


@pytest.mark.parametrize("y", [[-1, -1, -1], [2, 2, -1], [0, 2, -1]])
def test_a_method_runs_on_the_very_first_labels(method, y):
    model = method.build(THREE).fit(["same"] * 3, y)
    assert_probabilities(model.predict_proba(["good", "same"]), (2, 3))
    assert model.predict([]).shape == (0,)


def test_a_scheme_needs_no_polarities_and_no_particular_order(method, make_tweets):
    texts, y = make_tweets(90)
    polar = [text for text, label in zip(texts, y, strict=True) if label != 1]
    renamed = 1 - y[y != 1] // 2
    for polarities in [(None, None), (1, -1)]:
        assert method.build(polarities).fit(polar, renamed).score(polar, renamed) > 0.8


def test_any_text_can_be_learned_from_and_judged(method):
    model = method.build(THREE).fit(AWKWARD, np.arange(len(AWKWARD)) % 4 - 1)
    assert_probabilities(model.predict_proba(AWKWARD), (len(AWKWARD), 3))


def test_misuse_is_refused(method):
    with pytest.raises(NotFittedError):
        method.build(THREE).predict(["text"])
    with pytest.raises(ValueError, match="Classes run from 0 to 2"):
        method.build(THREE).fit(["one", "two"], [0, 3])
    with pytest.raises(ValueError, match="inconsistent numbers"):
        method.build(THREE).fit(["one", "two"], [0])
