"""The figures in docs/learning.md: `python -m benchmarks.learning`. GOLDFINCH_DATA names the folder of data sets."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import click
import numpy as np

from benchmarks.learning_data import DataSet, data_set
from benchmarks.learning_speed import speed
from learning.classifier import SentimentClassifier
from learning.evaluation import calibration_error, f1
from learning.scheme import UNLABELLED
from learning.shares import Stratum, estimate_shares
from learning.simulation import Replay

ENGLISH = ["semeval", "sanders", "debate"]
SETS = [*ENGLISH, "spanish"]
BUDGETS = [113, 567, 1134]
SEEDS = 5
QUEUE_SEEDS = 20
SAMPLES = 1000

Rows = Iterable[Sequence[object]]


def table() -> Rows:
    """F1 by the number of labels, over 5 seeds: the queue (and the random arm)."""
    yield ["set", *BUDGETS, "all"]
    scores = {}
    for name in SETS:
        scores[name] = np.vstack([np.mean([_curve(name, seed) for seed in range(SEEDS)], axis=0), _with_all(name)])
        yield [name, *(f"{queue:.1f} ({random:.1f})" for queue, random in scores[name])]
    means = np.mean([scores[name] for name in ENGLISH], axis=0)
    yield ["mean of the English sets", *(f"{queue:.1f} ({random:.1f})" for queue, random in means)]


def queue() -> Rows:
    """The queue's F1 less the random arm's, over 20 paired seeds, with its standard error."""
    yield ["set", *BUDGETS]
    gains = {}
    for name in ENGLISH:
        scores = np.array([_curve(name, seed) for seed in range(QUEUE_SEEDS)])
        gains[name] = scores[..., 0] - scores[..., 1]
        yield [name, *map(_mean_and_error, gains[name].T)]
    yield ["mean", *map(_mean_and_error, np.mean(list(gains.values()), axis=0).T)]


def parts() -> Rows:
    """F1 with random labels, over 5 seeds: what the unlabelled pool and the encoder add."""
    yield ["set", "labels", "default", "without the pool", "without the encoder"]
    for name in SETS:
        for budget in (113, 567):
            scores = np.mean([_parts(data_set(name), budget, seed) for seed in range(SEEDS)], axis=0)
            yield [name, budget, *(f"{score:.1f}" for score in scores)]


def calibration() -> Rows:
    """The calibration error with 567 random labels, over 5 seeds."""
    yield ["set", "on the rest of the pool", "on the test files"]
    for name in SETS:
        errors = np.mean([_calibration_errors(data_set(name), seed) for seed in range(SEEDS)], axis=0)
        yield [name, *(f"{error:.3f}" for error in errors)]


def targets() -> Rows:
    """The target model's macro F1, with random labels (over 5 seeds) and with all."""
    data = data_set("targets")
    (test, truth), every_label = data.tests[0], [None] * len(data.polarities)
    yield ["labels", "macro F1"]
    for budget, seeds in ((10, SEEDS), (113, SEEDS), (567, SEEDS), (len(data.pool), 1)):
        scores = [f1(truth, _fit(data, budget, seed).predict(test), every_label) for seed in range(seeds)]
        yield [budget, f"{100 * np.mean(scores):.1f}"]


def shares() -> Rows:
    """95% intervals over 1,000 samples of a test file, with a 567-label model. Coverage is the worst label's."""
    yield ["set", "sample", "coverage", "width", "the sample's alone"]
    for name in SETS:
        data = data_set(name)
        test, truth = data.tests[0]
        probabilities = _fit(data, 567, seed=0).predict_proba(test)
        for size in (30, 200):
            coverage, width = _coverage(truth, probabilities, size, use_model=True)
            _, plain_width = _coverage(truth, probabilities, size, use_model=False)
            yield [name, size, f"{coverage:.1%}", f"{width:.3f}", f"{plain_width:.3f}"]


@cache
def _curve(name: str, seed: int) -> list[tuple[float, float]]:
    return list(_replay(data_set(name)).scores(BUDGETS, seed))


def _with_all(name: str) -> list[tuple[float, float]]:
    data = data_set(name)
    return list(_replay(data).scores([len(data.pool)], seed=0))


def _replay(data: DataSet) -> Replay:
    return Replay(data.pool, data.labels, data.tests, data.polarities, data.language)


def _order(data: DataSet, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(len(data.pool))


def _fit(data: DataSet, budget: int, seed: int) -> SentimentClassifier:
    order = _order(data, seed)
    return _replay(data).train(order[:budget].tolist(), order)


def _parts(data: DataSet, budget: int, seed: int) -> list[float]:
    rows = _order(data, seed)[:budget]
    known = np.where(np.isin(np.arange(len(data.pool)), rows), data.labels, UNLABELLED)
    default = _fit(data, budget, seed)
    no_pool = SentimentClassifier(data.polarities, data.language).fit(data.pool[rows], data.labels[rows])
    texts = data.pool[:]
    texts.vectors = None
    no_encoder = SentimentClassifier(data.polarities, data.language).fit(texts, known)
    return [_replay(data).score(model) for model in (default, no_pool, no_encoder)]


def _calibration_errors(data: DataSet, seed: int) -> tuple[float, float]:
    model, rest = _fit(data, 567, seed), _order(data, seed)[567:]
    on_tests = np.mean([calibration_error(truth, model.predict_proba(test)) for test, truth in data.tests])
    return calibration_error(data.labels[rest], model.predict_proba(data.pool[rest])), on_tests


def _coverage(truth: np.ndarray, probabilities: np.ndarray, size: int, use_model: bool) -> tuple[float, float]:
    rng = np.random.default_rng(0)
    true_shares = np.bincount(truth) / len(truth)
    samples = (rng.choice(len(truth), size, replace=False) for _ in range(SAMPLES))
    strata = (Stratum(len(truth), probabilities, truth[rows], probabilities[rows]) for rows in samples)
    estimates = [estimate_shares([stratum], use_model) for stratum in strata]
    low, high = np.array([(estimate.low, estimate.high) for estimate in estimates]).transpose(1, 0, 2)
    return ((low <= true_shares) & (true_shares <= high)).mean(axis=0).min(), (high - low).mean()


def _mean_and_error(values: np.ndarray) -> str:
    return f"{values.mean():+.2f} ± {values.std(ddof=1) / np.sqrt(len(values)):.2f}"


PARTS: dict[str, Callable[[], Rows]] = {
    part.__name__: part for part in (table, queue, parts, calibration, targets, shares, speed)
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(PARTS)))
def main(names: tuple[str, ...]) -> None:
    """Print the named tables, or all of them, in Markdown."""
    for name in names or PARTS:
        click.echo(f"\n{PARTS[name].__doc__}\n")
        for number, row in enumerate(PARTS[name]()):
            click.echo(f"| {' | '.join(map(str, row))} |")
            if number == 0:
                click.echo("| --- " * len(row) + "|")


if __name__ == "__main__":
    main()
