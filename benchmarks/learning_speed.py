"""The learning library's speed and memory, in one thread."""

import resource
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.learning_data import data_set, embedded, encoder_for, read_rows
from learning.classifier import POOL_SIZE, SentimentClassifier
from learning.examples import Examples
from learning.recipe import Recipe
from learning.scheme import UNLABELLED
from learning.selection import next_batch

LABELS = 2000
CANDIDATES = 100_000


def speed() -> Iterable[Sequence[object]]:
    """CPU time in one thread. Large pools repeat SemEval's training tweets."""
    yield ["work", "result"]
    for name, language in (("semeval", "en"), ("spanish", "es")):
        texts = [row["text"] for row in read_rows(name, "train")[:1000]]
        encoder_for(language).embed(texts[:1])
        yield [f"embed {name}", f"{len(texts) / _seconds(encoder_for(language).embed, texts):.0f} tweets/s"]
    rng = np.random.default_rng(0)
    with threadpool_limits(1), TemporaryDirectory() as folder:
        model, candidates, path = _fit(None), _repeated(CANDIDATES), Path(folder, "model.npz")
        yield ["fit with model selection, 2,000 labels", f"{_seconds(_fit, None):.1f} s"]
        yield ["refit, 2,000 labels", f"{_seconds(_fit, model.recipe_):.1f} s"]
        yield ["re-rank 100,000", f"{_seconds(next_batch, model, candidates, 100, rng):.1f} s"]
        model.save(path)
        yield ["load a model", f"{1000 * _seconds(SentimentClassifier.load, path):.0f} ms"]
        yield ["predict 100,000", f"{_seconds(model.predict_proba, candidates):.0f} s"]
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        seconds, peak = process.submit(_fit_everything).result()
    yield ["fit on 11,274 labels, with the encoder loaded", f"{seconds:.0f} s, {peak / 1024:.0f} MB at most"]


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _repeated(count: int) -> Examples:
    """Examples whose texts have not been read yet, as a worker's have not."""
    pool = embedded([row["text"] for row in read_rows("semeval", "train")])
    return pool[np.arange(count) % len(pool)]


def _fit(recipe: Recipe | None) -> SentimentClassifier:
    data = data_set("semeval")
    known = np.append(data.labels[:LABELS], [UNLABELLED] * POOL_SIZE)
    return SentimentClassifier(data.polarities, recipe=recipe).fit(_repeated(len(known)), known)


def _fit_everything() -> tuple[float, int]:
    data = data_set("semeval")
    with threadpool_limits(1):
        seconds = _seconds(SentimentClassifier(data.polarities).fit, data.pool, data.labels)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
