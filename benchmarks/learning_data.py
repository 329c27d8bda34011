"""The public data sets in GOLDFINCH_DATA, as the default learner takes them. Vectors are kept between runs."""

import csv
import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from learning.encoder import Encoder
from learning.examples import Examples
from learning.hub import default_encoder
from learning.scheme import Polarities, polarities_by_name
from learning.targets import Target, target_examples

CACHE = user_cache_path("goldfinch-benchmarks")
TEST_FILES = {"semeval": ["twitter2013", "twitter2014"]}


@dataclass(frozen=True)
class DataSet:
    pool: Examples
    labels: np.ndarray
    tests: list[tuple[Examples, np.ndarray]]
    polarities: Polarities
    language: str


@cache
def encoder_for(language: str) -> Encoder:
    return Encoder(default_encoder(language), CACHE / "models")


def embedded(texts: Sequence[str], language: str = "en") -> Examples:
    encoder = encoder_for(language)
    return Examples(texts, _remembered(encoder.key, encoder.embed, texts))


@cache
def data_set(name: str) -> DataSet:
    language = "es" if name == "spanish" else "en"
    files = [read_rows(name, file) for file in ["train", *TEST_FILES.get(name, ["test"])]]
    names = sorted({row["label"] for row in files[0]})
    (pool, labels), *tests = (
        (_examples(rows, language), np.array([names.index(row["label"]) for row in rows])) for rows in files
    )
    for examples, _ in [(pool, labels), *tests]:
        examples.surface(language)
    return DataSet(pool, labels, tests, polarities_by_name(names), language)


def read_rows(name: str, file: str) -> list[dict[str, str]]:
    with Path(os.environ["GOLDFINCH_DATA"], name, f"{file}.csv").open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def _examples(rows: list[dict[str, str]], language: str) -> Examples:
    if "target" not in rows[0]:
        return embedded([row["text"] for row in rows], language)
    encoder = encoder_for(language)
    targets = [Target(row["text"], row["target"], [(int(row["start"]), int(row["end"]))]) for row in rows]
    return target_examples(targets, _remembered(encoder.key, encoder.embed_targets, targets))


def _remembered(key: str, embed: Callable[[Sequence[Any]], np.ndarray], inputs: Sequence[Any]) -> np.ndarray:
    path = CACHE / f"{key}-{hashlib.sha256(repr(list(inputs)).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        np.save(path, embed(inputs))
    return np.load(path)
