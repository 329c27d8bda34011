import pickle
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score

from learning.methods import METHODS, ranking
from learning.methods.ensemble import Combination, distances
from learning.methods.ngram_graphs import edges, similarities
from learning.methods.online import OnlinePerceptron
from learning.methods.perceptron import WINDOW, predict_then_learn
from learning.methods.profiles import plain

THREE = (-1, 0, 1)


def test_preprocessing_is_the_papers():
    assert plain("@Someone Likes #Biofuel http://example.org/x") == "REF likes biofuel URL"


def test_an_edge_joins_ngrams_within_the_window():
    assert sorted(edges("abcde", 2)) == ["abbc", "abcd", "bccd", "bcde", "cdde"]


def test_graph_similarities_follow_their_definitions():
    graph, merged = sparse.csr_array([[1.0, 2.0, 0, 0]]), np.array([0.5, 0, 1, 1])
    np.testing.assert_allclose(similarities(graph, merged), [[1 / 2, 0.5 / 3, 0.5 / 2]])


def test_pruning_drops_rare_edges(make_tweets):
    whole, pruned = (METHODS["ngram-graphs"].build(THREE, pruning=bar).fit(*make_tweets(60)) for bar in (0, 0.12))
    assert pruned.profiles_.nnz == np.count_nonzero(whole.profiles_.data >= 0.12) < whole.profiles_.nnz


@pytest.mark.parametrize("combination", get_args(Combination))
def test_every_way_to_combine_the_ensemble_classifies(combination, make_tweets):
    model = METHODS["ensemble"].build((*THREE, None), combination=combination).fit(*make_tweets(60))
    assert model.score(*make_tweets(30, seed=1)) > 0.75


def test_orthodromic_distance_is_the_angle():
    np.testing.assert_allclose(distances(np.array([[2, 0]]), np.array([[1, 1]]), "orthodromic"), [[np.pi / 4]])


@given(st.lists(st.integers(1, 50), min_size=6, max_size=6))
def test_rankers_agree_with_scipy_and_scikit_learn(cells):
    counts = np.reshape(cells, (2, 3))
    table = counts[:, :, None] / counts.sum()
    assert ranking.chi_squared(table)[0] * counts.sum() == pytest.approx(chi2_contingency(counts).statistic, abs=1e-9)
    assert ranking.information_gain(table)[0] == pytest.approx(mutual_info_score(None, None, contingency=counts))


def test_the_feature_that_tells_the_class_ranks_first():
    y = np.arange(60) % 2
    rows = (np.random.default_rng(0).random((60, 8)) < 0.5).astype(np.float32)
    rows[:, 5] = y
    ranker = ranking.FeatureRanker(2, 8)
    ranker.add(sparse.csr_array(rows), y)
    assert ranker.best(1).tolist() == [5]
    assert ranker.relief.argmax() == 5


@given(st.integers(0, 1000))
def test_the_vote_equals_that_of_every_weight_vector_kept_whole(seed):
    random = np.random.default_rng(seed)
    rows, y = sparse.csr_array((random.random((15, 6)) < 0.5).astype(np.float32)), random.integers(3, size=15)
    perceptron = OnlinePerceptron(3, 6, rate=1, voters=100)
    ballots = [np.eye(3)[perceptron.scores(rows).argmax(axis=1)]]
    for row in range(15):
        perceptron.learn(rows[[row]], y[[row]])
        ballots.append(np.eye(3)[perceptron.scores(rows).argmax(axis=1)])
    np.testing.assert_allclose(perceptron.votes(rows), np.mean(ballots, axis=0))


def test_a_stream_gives_the_same_model_however_it_is_cut(make_tweets):
    texts, y = make_tweets(WINDOW + 50)
    whole, pieces = (METHODS["perceptron"].build(THREE, features=200) for _ in range(2))
    whole.partial_fit(texts, y)
    for start in range(0, len(y), 70):
        pieces.partial_fit(texts[start : start + 70], y[start : start + 70])
    np.testing.assert_allclose(whole.predict_proba(texts), pieces.predict_proba(texts))
    assert all(stream.chosen.sum() == 200 and len(stream.candidates) == 1 for stream in whole.streams_.values())


def test_memory_does_not_grow_with_the_stream(make_tweets):
    short, long = (METHODS["perceptron"].build(THREE, sizes=(3,)).fit(*make_tweets(n * WINDOW)) for n in (1, 8))
    assert len(pickle.dumps(long)) == pytest.approx(len(pickle.dumps(short)), abs=5000)


def test_a_text_is_predicted_before_its_label_is_learned():
    model = METHODS["perceptron"].build((None, None), rates=(1,), voters=1)
    assert predict_then_learn(model, ["aaaaa", "bbbbb", "bbbbb"], np.array([0, 1, 1])).tolist() == [0, 0, 1]
