"""Time and memory, each measured on a process of its own, start-up included."""

import csv
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.learning_data import CACHE
from benchmarks.methods_data import THREE, data_file, read
from benchmarks.methods_papers import Rows
from learning.methods import METHODS

SEMI_SUPERVISED = {"self-training", "co-training", "topic-mixture", "label-propagation"}
HEADER = ["processor seconds", "seconds by the clock", "peak MB"]


def measure(*arguments: str, **variables: str) -> list[object]:
    started = time.perf_counter()
    command = [sys.executable, "-m", *arguments]
    process = subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return [usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss // 1024]


def each_method() -> Rows:
    yield ["method", *HEADER]
    for name in METHODS:
        yield [f"`{name}`", *measure(__name__, name)]


def whole_comparison() -> Rows:
    yield ["on 3,000 labelled tweets", *HEADER]
    with TemporaryDirectory() as folder, data_file("semeval/train.csv").open(encoding="utf-8", newline="") as source:
        with Path(folder, "tweets.csv").open("w", encoding="utf-8", newline="") as part:
            csv.writer(part).writerows(islice(csv.reader(source), 3001))
        settings = {"GOLDFINCH_HOME": folder, "DATABASE_URL": "", "GOLDFINCH_MODEL_CACHE": str(CACHE / "models")}
        measure("annotator", "import", "bench", part.name, **settings)
        yield ["`goldfinch compare`, embedding included", *measure("annotator", "compare", "bench", **settings)]


def fit_and_predict(name: str) -> None:
    texts, y = read("semeval/train.csv")
    if name in SEMI_SUPERVISED:
        y[4400:] = -1
    unseen = read("semeval/twitter2013.csv")[0] + read("semeval/twitter2014.csv")[0]
    METHODS[name].build(THREE).fit(texts[:11_000], y[:11_000]).predict(unseen[:5000])


if __name__ == "__main__":
    fit_and_predict(sys.argv[1])
