"""Replays the labelling loop, with a labelled file as the annotator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone

from learning.classifier import POOL_SIZE, SentimentClassifier
from learning.evaluation import f1
from learning.examples import Examples
from learning.hub import Progress
from learning.routes import RANDOM_START, is_random_turn
from learning.scheme import UNLABELLED, Polarities
from learning.selection import next_batch

# The model is refitted after this many labels, or once they have grown by this part if that is later.
MIN_BATCH = 25
BATCH_PART = 0.15


@dataclass(frozen=True)
class Point:
    """F1 in points with this many labels, chosen by the queue or all at random."""

    labels: int
    f1: float
    random_f1: float


@dataclass(frozen=True)
class Replay:
    pool: Examples
    labels: np.ndarray
    tests: Sequence[tuple[Examples, ArrayLike]]
    polarities: Polarities
    language: str = "en"
    learner: BaseEstimator | None = None

    def scores(self, budgets: Sequence[int], seed: int) -> Iterator[tuple[float, float]]:
        """The queue's F1 and the random arm's at each of the rising budgets. Both follow one random order."""
        rng = np.random.default_rng(seed)
        order = rng.permutation(len(self.pool))
        served: list[int] = []
        model = None
        for budget in budgets:
            while len(served) < budget < len(self.pool):
                model = self._serve_batch(served, budget, order, model, rng)
            random_f1 = self.score(self.train(order[:budget].tolist(), order))
            is_same = budget == len(self.pool) or served == order[:budget].tolist()
            yield random_f1 if is_same else self.score(self.train(served, order, model)), random_f1

    def train(self, served: Sequence[int], order: np.ndarray, previous: BaseEstimator | None = None) -> BaseEstimator:
        """Fit on the served tweets and a working set of unlabelled ones, as a study's worker does."""
        rows = np.concatenate([served, _unserved(order, served)[:POOL_SIZE]])
        known = np.where(np.arange(len(rows)) < len(served), self.labels[rows], UNLABELLED)
        if self.learner is not None:
            return clone(self.learner).fit(self.pool[rows].texts, known)
        recipe = previous.recipe_ if previous else None
        return SentimentClassifier(self.polarities, self.language, recipe).fit(self.pool[rows], known)

    def score(self, model: BaseEstimator) -> float:
        predictions = (model.predict(test if self.learner is None else test.texts) for test, _ in self.tests)
        scores = [f1(truth, guess, self.polarities) for (_, truth), guess in zip(self.tests, predictions, strict=True)]
        return 100 * float(np.mean(scores))

    def _serve_batch(
        self, served: list[int], budget: int, order: np.ndarray, model: BaseEstimator | None, rng: np.random.Generator
    ) -> BaseEstimator | None:
        """Add to `served` the tweets that are labelled before the next refit, and return the model that chose them."""
        end = min(max(len(served) + MIN_BATCH, int((1 + BATCH_PART) * len(served)), RANDOM_START), budget)
        turns = [is_random_turn(count) for count in range(len(served), end)]
        taken = set(served)
        doubtful: list[int] = []
        if not all(turns):
            model = self.train(served, order, model)
            open_rows = _unserved(order, served)
            doubtful = open_rows[next_batch(model, self.pool[open_rows], len(turns), rng)].tolist()
        random_route = (row for row in order.tolist() if row not in taken)
        uncertain_route = (row for row in doubtful + order.tolist() if row not in taken)
        for is_random in turns:
            served.append(next(random_route if is_random else uncertain_route))
            taken.add(served[-1])
        return model


def simulate(
    pool: Examples,
    labels: ArrayLike,
    tests: Sequence[tuple[Examples, ArrayLike]],
    polarities: Polarities,
    budgets: Sequence[int | None],
    seeds: int = 5,
    language: str = "en",
    learner: BaseEstimator | None = None,
    progress: Progress | None = None,
) -> list[Point]:
    """The mean scores over seeds and test sets. A budget of None, or one above the pool's size, is the whole pool."""
    for examples in (pool, *(test for test, _ in tests)):
        examples.surface(language)
    replay = Replay(pool, np.asarray(labels), tests, polarities, language, learner)
    sizes = [min(budget or len(pool), len(pool)) for budget in budgets]
    partial = sorted(set(sizes) - {len(pool)})
    scores: dict[int, list[tuple[float, float]]] = {size: [] for size in sizes}
    for seed in range(seeds):
        for size, pair in zip(partial, replay.scores(partial, seed), strict=True):
            scores[size].append(pair)
        if progress:
            progress(seed + 1, seeds)
    if len(pool) in scores:
        # With every label, neither the seed nor the route makes a difference.
        scores[len(pool)].extend(replay.scores([len(pool)], 0))
    return [Point(size, *np.mean(scores[size], axis=0).tolist()) for size in sizes]


def _unserved(order: np.ndarray, served: Sequence[int]) -> np.ndarray:
    return order[~np.isin(order, served)]
