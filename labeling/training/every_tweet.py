"""The model's label for every tweet and target of a study, as CSV."""

import csv
import io
import tempfile
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage

from labeling.gold.export.guard import FLAG, guard_row
from labeling.jobs.kinds import Progress
from labeling.models import Job, Run
from labeling.training.export import file_of, forget
from labeling.training.levels import Level
from labeling.training.predicting import Predictor
from labeling.training.runs import labels_of, levels_of, require_model
from labeling.training.vectors import read_examples

# Stored chunks are in random order, so each batch reads most of them: few large batches are quickest.
BATCH = 50_000
ROWS_PER_QUERY = 5000


def store_predictions(job: Job, progress: Progress) -> dict[str, Any]:
    run = require_model(job.study)
    with tempfile.TemporaryFile() as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        rows = write_predictions(run, text, progress, job.params["through"])
        text.flush()
        forget(job.study)
        default_storage.save(file_of(job), File(file))
    return {"run": run.number, "rows": rows}


def write_predictions(run: Run, output: TextIO, progress: Progress, last_tweet: int | None = None) -> int:
    """The column is `model_label`, so that importing the file does not turn a model's labels into gold."""
    predictors = [Predictor(run, level, progress) for level in levels_of(run)]
    writer = csv.writer(output)
    probabilities = [f"p_{label.name}" for label in labels_of(run)]
    writer.writerow(["id", "entity", "text", "model_label", "confidence", *probabilities, "labelled_by", FLAG])
    count = 0
    for predictor in predictors:
        for cells in _rows(run, predictor, progress, last_tweet):
            writer.writerow(guard_row([*cells, f"model run {run.number}"]))
            count += 1
    return count


def _rows(run: Run, predictor: Predictor, progress: Progress, last_tweet: int | None) -> Iterator[list[Any]]:
    level = predictor.level
    rows = level.rows(run.study).order_by("pk")
    if last_tweet is not None:
        rows = rows.filter(**{level.of_tweet("pk__lte"): last_tweet})
    keys = np.fromiter(rows.values_list("pk", flat=True).iterator(BATCH), np.int64)
    fields = [level.of_tweet("external_id"), level.of_tweet("text"), *(["entity__name"] * (level == Level.TARGET))]
    for start in range(0, len(keys), BATCH):
        progress(f"Predicting {level}s", start, len(keys))
        batch = keys[start : start + BATCH]
        examples = read_examples(run.study, level, batch, predictor.encoder, progress)
        predictions = dict(zip(batch.tolist(), predictor.predict(examples), strict=True))
        shown = rows.filter(pk__range=(int(batch[0]), int(batch[-1]))).values_list("pk", *fields)
        for key, tweet_id, text, *entity in shown.iterator(ROWS_PER_QUERY):
            if found := predictions.get(key):
                yield [tweet_id, "".join(entity), text, found.label, found.confidence, *found.probabilities.values()]
