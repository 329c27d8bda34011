"""Scores any learner on the same folds and the same labels as every other."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold

from learning.classifier import SentimentClassifier
from learning.evaluation import confusion, label_f1, mean_f1
from learning.examples import Examples
from learning.methods import DEFAULT, METHODS
from learning.scheme import Polarities

FOLDS = 5
DRAWS = 3

Test = tuple[Examples, np.ndarray]


@dataclass(frozen=True)
class Corpus:
    """`votes` has a row of vote shares for each example, all zero where it is unlabelled.

    With `tests`, models learn from all examples. Without, they are cross-validated over the `scored` ones.
    """

    examples: Examples
    votes: np.ndarray
    groups: np.ndarray
    scored: np.ndarray
    polarities: Polarities
    language: str = "en"
    tests: Sequence[Test] = ()


@dataclass(frozen=True)
class Trial:
    examples: Examples
    votes: np.ndarray
    groups: np.ndarray
    tests: Sequence[Test]


@dataclass(frozen=True)
class Result:
    """Scores in points. `spread` is F1's standard deviation over folds or draws; `seconds` is for one of them."""

    share: float
    labels: int
    f1: float
    spread: float | None
    accuracy: float
    label_f1: list[float | None]
    test_f1: list[float]
    seconds: float


def evaluate(name: str, corpus: Corpus, share: float = 1, on_trial: Callable[[], None] = lambda: None) -> Result:
    """How well a learner does when it is given `share` of the labels, and the other texts unlabelled."""
    _load_resources(name, corpus)
    confusions, labels, seconds = [], [], []
    for trial in trials(corpus, share):
        on_trial()
        started = time.process_time()
        confusions.append(_confusions(name, corpus, trial))
        seconds.append(time.process_time() - started)
        labels.append(trial.votes.any(axis=1).sum())
    by_trial = np.array(confusions)
    # A small fold may lack a label, so folds are pooled. Draws each cover whole test sets, and are averaged.
    matrices = by_trial if corpus.tests else by_trial.sum(axis=0, keepdims=True)
    f1 = 100 * mean_f1(matrices, corpus.polarities)
    by_label = np.ma.masked_where(matrices.sum(axis=-1) == 0, 100 * label_f1(matrices))
    return Result(
        share=share,
        labels=round(np.mean(labels)),
        f1=float(f1.mean()),
        spread=float(100 * mean_f1(by_trial, corpus.polarities).mean(axis=1).std(ddof=1)) if len(labels) > 1 else None,
        accuracy=float(100 * (matrices.trace(axis1=2, axis2=3) / matrices.sum(axis=(2, 3))).mean()),
        label_f1=by_label.mean(axis=(0, 1)).tolist(),
        test_f1=f1.mean(axis=0).tolist() if corpus.tests else [],
        seconds=float(np.mean(seconds)),
    )


def trials(corpus: Corpus, share: float) -> Iterator[Trial]:
    """They depend on the corpus and the share alone. No text of a scored tweet's group is in its training set."""
    if corpus.tests:
        for seed in range(DRAWS if share < 1 else 1):
            yield Trial(corpus.examples, keep_share(corpus.votes, share, seed), corpus.groups, corpus.tests)
        return
    scored = np.flatnonzero(corpus.scored)
    folds = GroupKFold(FOLDS, shuffle=True, random_state=0).split(scored, groups=corpus.groups[scored])
    for seed, (_, fold) in enumerate(folds):
        held = scored[fold]
        rest = np.flatnonzero(~np.isin(corpus.groups, corpus.groups[held]))
        votes = keep_share(corpus.votes[rest], share, seed)
        yield Trial(corpus.examples[rest], votes, corpus.groups[rest], [(corpus.examples[held], corpus.votes[held])])


def keep_share(votes: np.ndarray, share: float, seed: int) -> np.ndarray:
    """The votes of a random share of each label's rows, at least one. A smaller share is part of a larger one."""
    order = np.random.default_rng(seed).permutation(len(votes))
    order = order[votes[order].any(axis=1)]
    kept = np.zeros_like(votes)
    for label in range(votes.shape[1]):
        rows = order[votes[order].argmax(axis=1) == label]
        rows = rows[: max(1, round(share * len(rows)))]
        kept[rows] = votes[rows]
    return kept


def _confusions(name: str, corpus: Corpus, trial: Trial) -> list[np.ndarray]:
    if name == DEFAULT:
        default = SentimentClassifier(corpus.polarities, corpus.language).fit(trial.examples, trial.votes, trial.groups)
        predictions = [default.predict(test) for test, _ in trial.tests]
    else:
        model = METHODS[name].build(corpus.polarities, corpus.language).fit(trial.examples.texts, trial.votes)
        predictions = [model.predict(test.texts) for test, _ in trial.tests]
    pairs = zip(trial.tests, predictions, strict=True)
    return [confusion(votes, predicted, len(corpus.polarities)) for (_, votes), predicted in pairs]


def _load_resources(name: str, corpus: Corpus) -> None:
    """Lexicons load once a process, which should not count against whichever method needs them first."""
    if name != DEFAULT:
        METHODS[name].build((-1, 1), corpus.language).fit(["awful bus :(", "good bus :)"], [0, 1]).predict(["buses"])
