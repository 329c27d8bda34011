"""Each paper's protocol, as far as public data allows. Every function yields a header and then rows."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.methods_data import THREE, corpus, embedded
from learning.evaluation import f1
from learning.methods import DEFAULT, METHODS
from learning.methods.char_ngrams import CharNgrams
from learning.methods.comparison import Corpus, evaluate
from learning.methods.ngram_graphs import NgramGraphs
from learning.methods.perceptron import predict_then_learn
from learning.methods.profiles import ProfileClassifier, plain

Rows = Iterator[list[object]]

SHARES = (0.01, 0.05, 0.1, 0.2, 0.4)
ORDERS = 3
SURVEY_TESTS = ("twitter2013", "twitter2014", "sms2013", "livejournal2014", "sarcasm2014")
SANDERS = ("sanders/train.csv", "sanders/test.csv")
STS_TEST, STS_GOLD = "as-published/testdata.manual.2009.06.14.csv", "sts-gold/sts_gold_tweet.csv"

SURVEY_BY_SHARE = {
    "self-training": [(38.0, 39.1), (51.1, 50.7), (54.4, 54.4), (57.8, 57.4), (59.1, 59.0)],
    "co-training": [(51.3, 53.3), (50.9, 53.8), (51.3, 54.8), (53.8, 56.4), (54.7, 56.0)],
}
SURVEY_WITH_ALL = {
    "svm": [66.05, 63.69, 55.50, 67.34, 41.08],
    "distant-supervision": [10.29, 11.54, 5.53, 6.26, 2.78],
}
CHARACTER_TRIALS: list[tuple[str, str, dict[str, object], float | str]] = [
    ("lexicon", "", {}, 45.07),
    ("char-ngrams", "n = 3", {"sizes": (3,)}, 52.19),
    ("char-ngrams", "n = 4", {"sizes": (4,)}, 65.21),
    ("char-ngrams", "n = 5", {"sizes": (5,)}, 75.88),
    ("char-ngrams", "n = 3 to 5", {}, ""),
    ("ensemble", "n = 5, vote", {"sizes": (5,)}, 83.15),
    ("ensemble", "n = 3 to 5, vote", {}, ""),
    ("ngram-graphs", "pruned at 0.01", {"pruning": 0.01}, 67.12),
    ("ngram-graphs", "pruned at 0.001", {}, 94.53),
]
LEAKS = {
    "n = 5, counted with the test tweets": CharNgrams(sizes=(5,)),
    "graphs merged with the test tweets, pruned at 0.001": NgramGraphs(),
}
PERCEPTRONS: dict[str, dict[str, object]] = {
    "plain, n = 5": {"sizes": (5,), "rates": (1,), "voters": 1},
    "voted, n = 5": {"sizes": (5,), "rates": (1,)},
    "best rate, n = 5": {"sizes": (5,), "voters": 1},
    "`perceptron`: voted, best rate, n = 3 to 5": {},
}


def semeval(tests: tuple[str, ...]) -> Corpus:
    return corpus(*embedded("semeval/train.csv"), tests=[embedded(f"semeval/{test}.csv") for test in tests])


def survey_shares() -> Rows:
    yield ["method", *(f"{share:.0%}" for share in SHARES)]
    data = semeval(SURVEY_TESTS[:2])
    for name in ("self-training", "co-training", "svm", DEFAULT):
        yield [f"`{name}`", *("{:.1f} / {:.1f}".format(*evaluate(name, data, s).test_f1) for s in SHARES)]
        if name in SURVEY_BY_SHARE:
            yield ["*published*", *("*{:.1f} / {:.1f}*".format(*pair) for pair in SURVEY_BY_SHARE[name])]


def survey_all_labels() -> Rows:
    yield ["method", *SURVEY_TESTS]
    data = semeval(SURVEY_TESTS)
    for name in (*METHODS, DEFAULT):
        yield [f"`{name}`", *evaluate(name, data).test_f1]
        if name in SURVEY_WITH_ALL:
            yield ["*published*", *(f"*{score:.2f}*" for score in SURVEY_WITH_ALL[name])]


def characters() -> Rows:
    yield ["method", "setting", "accuracy", "published"]
    examples, y = embedded("semeval/train.csv")
    order = np.random.default_rng(0).permutation(len(y))
    rows = np.concatenate([order[y[order] == label][:1203] for label in range(3)])
    y = y[rows]
    data = corpus(examples[rows], y)
    folds = list(GroupKFold(10, shuffle=True, random_state=0).split(rows, groups=data.groups))
    for name, setting, params, published in CHARACTER_TRIALS:
        scores = cross_val_score(METHODS[name].build(THREE, **params), data.examples.texts, y, cv=folds)
        yield [f"`{name}`", setting, 100 * scores.mean(), published and f"*{published}*"]
    decision = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
    for setting, model in LEAKS.items():
        leaked = cross_val_score(decision, _leaking_likeness(model, data.examples.texts, y), y, cv=folds)
        yield ["a deliberate leak", setting, 100 * leaked.mean(), ""]
    tens = (corpus(data.examples[rest], y[rest], tests=[(data.examples[held], y[held])]) for rest, held in folds)
    yield [f"`{DEFAULT}`", "", np.mean([evaluate(DEFAULT, fold).accuracy for fold in tens]), ""]


def _leaking_likeness(model: ProfileClassifier, texts: list[str], y: np.ndarray) -> np.ndarray:
    """The mistake that the estimators avoid: comparing tweets with class profiles that were built from them."""
    model.fit(texts, y)
    return model._compare(model._count([plain(text) for text in texts]), model.profiles_)


def rules() -> Rows:
    yield ["tweets", "`rules`", "published", "VADER", f"`{DEFAULT}`, cross-validated"]
    analyzer = SentimentIntensityAnalyzer()
    sets = {"STS-Test": ([STS_TEST], 81.9), "STS-Gold": ([STS_GOLD], 83.8), "Sanders": (SANDERS, 75.3)}
    for title, (files, published) in (sets | {"Sanders, its test part": (SANDERS[1:], None)}).items():
        examples, y = embedded(*files)
        compound = np.array([analyzer.polarity_scores(text)["compound"] for text in examples.texts])
        polarities, vader = THREE, 1 + (compound >= 0.05) - (compound <= -0.05)
        if 1 not in y:
            # With no neutral label, both must choose a side, and both take negative on a tie.
            polarities, y, vader = (-1, 1), y // 2, (compound > 0).astype(int)
        ours = METHODS["rules"].build(polarities).fit([], []).predict(examples.texts)
        ours_cell, vader_cell = (
            f"{100 * np.mean(p == y):.1f} / {100 * f1(y, p, polarities):.1f}" for p in (ours, vader)
        )
        default = evaluate(DEFAULT, corpus(examples, y, polarities))
        cells = [ours_cell, f"*{published}*" if published else "", vader_cell]
        yield [f"{title} ({len(y):,})", *cells, f"{default.accuracy:.1f} / {default.f1:.1f}"]


def streams() -> Rows:
    yield [
        "perceptron",
        "subjective or not: error",
        "F, objective",
        "F, subjective",
        "polarity: error",
        "F, negative",
        "F, positive",
    ]
    examples, y = embedded(*SANDERS)
    polar = np.flatnonzero(y != 1)
    tasks = [(examples, (y != 1).astype(int), (None, None)), (examples[polar], y[polar] // 2, (-1, 1))]
    for title, params in PERCEPTRONS.items():
        yield [title, *(cell for task, labels, _ in tasks for cell in _streamed(task.texts, labels, params))]
    yield ["*published*", "*24*", "*85*", "", "*23*", "*78*", ""]
    results = [evaluate(DEFAULT, corpus(*task)) for task in tasks]
    yield [f"`{DEFAULT}`, cross-validated", *(cell for r in results for cell in (100 - r.accuracy, *r.label_f1))]


def _streamed(texts: list[str], y: np.ndarray, params: dict[str, object]) -> np.ndarray:
    scores = []
    for seed in range(ORDERS):
        order = np.random.default_rng(seed).permutation(len(y))
        model = METHODS["perceptron"].build((None, None), **params)
        predicted = predict_then_learn(model, [texts[row] for row in order], y[order])
        scores.append([np.mean(predicted != y[order]), *f1_score(y[order], predicted, average=None)])
    return 100 * np.mean(scores, axis=0)
