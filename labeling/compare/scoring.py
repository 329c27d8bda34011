"""Scores one method of a comparison. Only workers and commands import this."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from labeling.jobs.kinds import Progress
from labeling.models import Comparison
from labeling.training.encoders import fetch_encoder
from labeling.training.levels import Level
from labeling.training.vectors import read_examples
from learning.encoder import Encoder
from learning.examples import Examples
from learning.methods import DEFAULT
from learning.methods.comparison import Corpus, evaluate

EMBEDDING_BATCH = 256


def score_method(comparison: Comparison, name: str, progress: Progress) -> dict[str, Any]:
    """The comparison's fields that the method's scores change."""
    encoder = fetch_encoder(comparison.study, progress) if name == DEFAULT else None
    corpus = _corpus(comparison, encoder, progress)
    results = []
    for number, share in enumerate(comparison.shares):
        on_trial = partial(progress, f"Scoring {name}", number, len(comparison.shares) if number else None)
        results.append(asdict(evaluate(name, corpus, share, on_trial=on_trial)))
    return {"results": comparison.results | {name: results}, "used_encoder": comparison.used_encoder or bool(encoder)}


def _corpus(comparison: Comparison, encoder: Encoder | None, progress: Progress) -> Corpus:
    inputs = comparison.inputs
    assert inputs is not None
    unlabelled = (0, len(inputs["pool"]))
    keys = np.array(inputs["tweets"] + inputs["pool"])
    return Corpus(
        examples=read_examples(comparison.study, Level.TWEET, keys, encoder, progress),
        votes=np.pad(inputs["votes"], (unlabelled, (0, 0))),
        groups=np.array(inputs["groups"] + inputs["pool_groups"]),
        scored=np.pad(inputs["scored"], unlabelled),
        polarities=inputs["polarities"],
        language=inputs["language"],
        tests=[(_embedded(test["texts"], encoder, progress), np.array(test["votes"])) for test in inputs["tests"]],
    )


def _embedded(texts: list[str], encoder: Encoder | None, progress: Progress) -> Examples:
    if encoder is None:
        return Examples(texts)
    parts = []
    for start in range(0, len(texts), EMBEDDING_BATCH):
        progress("Embedding a test file", start, len(texts))
        parts.append(encoder.embed(texts[start : start + EMBEDDING_BATCH]))
    return Examples(texts, np.vstack(parts))
