import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from learning.evaluation import calibration_error, doubted, f1, score

POLARITIES = [-1, 0, 1]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_f1_is_scikit_learns(pairs):
    truth, predicted = np.array(pairs).T
    assert f1(truth, predicted, [None] * 3) == pytest.approx(f1_score(truth, predicted, average="macro"))
    truth, predicted = np.array([*pairs, (0, 2)]).T
    assert f1(truth, predicted, POLARITIES) == pytest.approx(f1_score(truth, predicted, labels=[0, 2], average="macro"))


def test_a_split_question_counts_by_its_shares():
    expected = f1_score([0, 2, 2], [0, 0, 2], average="macro", sample_weight=[2 / 3, 1 / 3, 1])
    assert f1([[2, 0, 1], [0, 0, 5]], [0, 2], POLARITIES) == pytest.approx(expected)


def test_the_interval_is_that_of_resampling_the_questions():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=200)
    predicted = np.where(rng.random(200) < 0.6, truth, 1)
    resampled = [f1(truth[rows], predicted[rows], POLARITIES) for rows in rng.integers(200, size=(2000, 200))]
    scores = score(truth, predicted, POLARITIES)
    assert [scores.low, scores.high] == pytest.approx(np.quantile(resampled, [0.025, 0.975]), abs=0.012)


def test_each_label_has_its_scores_and_confusions():
    scores = score([0, 0, 2], [0, 2, 2], POLARITIES)
    assert scores.confusion == [[1, 0, 1], [0, 0, 0], [0, 0, 1]]
    assert (scores.precision, scores.recall, scores.support) == ([1, 0, 0.5], [0.5, 0, 1], [2, 0, 1])


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    probabilities = np.array([[0.75, 0.25]] * 4 + [[0, 1]] * 4)
    assert calibration_error([0, 0, 0, 1, 1, 1, 0, 0], probabilities) == pytest.approx(0.25)


def test_only_confident_disagreement_with_the_votes_is_a_doubt():
    votes = [[3, 0], [3, 0], [0, 3], [1, 1], [0, 0], [2, 1]]
    second = np.array([0.85, 0.6, 0.9, 0.9, 0.9, 0.95])
    assert doubted(votes, np.column_stack([1 - second, second])).tolist() == [5, 0]
