from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from learning.examples import Examples
from learning.methods import DEFAULT, METHODS
from learning.methods.base import most_voted
from learning.methods.comparison import Corpus, evaluate, keep_share, trials

THREE = (-1, 0, 1)


def corpus_of(texts, y, copies=1):
    groups = np.arange(len(y)).repeat(copies)
    return Corpus(Examples(texts)[groups], np.eye(3)[y][groups], groups, np.ones(len(groups), bool), THREE)


@pytest.fixture(scope="module")
def shuffled(make_tweets):
    """Each tweet has a word of its own and a copy, so any leak of a scored label would be learned."""
    texts, y = make_tweets(150)
    return corpus_of(texts, np.random.default_rng(0).permutation(y), copies=2)


@pytest.mark.parametrize("name", [DEFAULT, *METHODS])
def test_with_shuffled_labels_a_method_scores_at_chance(name, shuffled):
    three_standard_errors = 300 * np.sqrt(1 / 3 * 2 / 3 / 150)
    assert evaluate(name, shuffled).accuracy == pytest.approx(100 / 3, abs=three_standard_errors)


def test_that_check_notices_a_leak_through_copies(shuffled):
    assert evaluate("label-propagation", replace(shuffled, groups=np.arange(300))).accuracy > 60


def test_folds_score_each_sampled_tweet_once_and_learn_from_the_rest(make_tweets):
    texts, y = make_tweets(30)
    corpus = replace(corpus_of(texts, y), scored=np.arange(30) < 20)
    folds = list(trials(corpus, share=1))
    assert sorted(text for fold in folds for text in fold.tests[0][0].texts) == sorted(texts[:20])
    for fold in folds:
        assert set(fold.examples.texts) == set(texts) - set(fold.tests[0][0].texts)


@given(st.lists(st.integers(-1, 2), min_size=1, max_size=80), st.floats(0.01, 0.5))
def test_a_share_keeps_every_class_in_proportion_and_is_part_of_a_larger_share(y, share):
    votes = np.eye(4)[y][:, :3]
    fewer, more = keep_share(votes, share, seed=0), keep_share(votes, 2 * share, seed=0)
    assert ((fewer <= more) & (more <= votes)).all()
    assert fewer.sum(axis=0).tolist() == [count and max(1, round(share * count)) for count in votes.sum(axis=0)]


def test_scores_on_test_sets_are_the_means_of_scikit_learns(make_tweets):
    texts, y = make_tweets(30)
    tests = [make_tweets(40, seed=1), make_tweets(15, seed=2)]
    corpus = replace(corpus_of(texts, y), tests=[(Examples(test), truth) for test, truth in tests])
    result = evaluate("lexicon", corpus)
    model = METHODS["lexicon"].build(THREE).fit(texts, y)
    pairs = [(truth, model.predict(test)) for test, truth in tests]
    assert result.test_f1 == pytest.approx([100 * f1_score(*pair, labels=[0, 2], average="macro") for pair in pairs])
    assert result.f1 == pytest.approx(np.mean(result.test_f1))
    assert result.accuracy == pytest.approx(np.mean([100 * accuracy_score(*pair) for pair in pairs]))
    assert (result.labels, result.spread) == (30, None)


def test_a_test_set_without_a_label_does_not_lower_that_labels_f1(make_tweets):
    texts, y = make_tweets(30)
    tests = [(Examples(texts), y), (Examples(texts)[np.flatnonzero(y != 1)], y[y != 1])]
    assert evaluate("svm", replace(corpus_of(texts, y), tests=tests)).label_f1 == [100, 100, 100]


def test_tied_votes_teach_no_label():
    assert most_voted(np.array([[2, 1, 0], [1, 0, 1], [0, 0, 0], [0, 0, 1]])).tolist() == [0, -1, -1, 2]
