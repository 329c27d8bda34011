"""The public datasets on which the papers' methods are measured."""

import os
from pathlib import Path

import numpy as np

from benchmarks import learning_data
from labeling.reading.choices import Choices
from labeling.reading.duplicates import group_of
from labeling.reading.tweets import read_tweets
from learning.examples import Examples
from learning.methods.comparison import Corpus, Test
from learning.scheme import Polarities

LABELS = ["negative", "neutral", "positive"]
CODES = {"0": "negative", "2": "neutral", "4": "positive"}
THREE = (-1, 0, 1)


def data_file(name: str) -> Path:
    return Path(os.environ["GOLDFINCH_DATA"], name)


def read(name: str) -> tuple[list[str], np.ndarray]:
    rows = list(read_tweets(data_file(name), Choices(map=CODES), LABELS))
    return [row.text for row in rows], np.array([LABELS.index(row.label) for row in rows])


def embedded(*names: str) -> Test:
    """The files' tweets with the default encoder's vectors, and their labels."""
    files = [read(name) for name in names]
    texts = [text for part, _ in files for text in part]
    return Examples(texts, np.vstack([learning_data.embedded(part).vectors for part, _ in files])), np.concatenate(
        [y for _, y in files]
    )


def corpus(
    examples: Examples, y: np.ndarray, polarities: Polarities = THREE, tests: list[Test] | None = None
) -> Corpus:
    groups = np.array([group_of(text) for text in examples.texts])
    return Corpus(examples, np.eye(len(polarities))[y], groups, np.ones(len(y), bool), polarities, tests=tests or ())
