"""Predictions by a study's latest model, for any text."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from labeling.errors import Conflict
from labeling.jobs.kinds import Progress
from labeling.models import Member, Question, Run, Study, Tweet
from labeling.models.bulk import chunks
from labeling.queue.blindness import reveal
from labeling.reading.duplicates import group_of
from labeling.training.encoders import load_encoder
from labeling.training.fitting import load_model
from labeling.training.levels import Level
from labeling.training.passages import Passages, embed, examples_from
from labeling.training.runs import labels_of, require_model
from learning.encoder import Encoder
from learning.examples import Examples
from learning.hub import EncoderUnavailable
from learning.targets import Target

BATCH = 1024


class Prediction(NamedTuple):
    label: str
    confidence: float
    probabilities: dict[str, float]


class Predictor:
    """One level of one run."""

    def __init__(self, run: Run, level: Level, progress: Progress) -> None:
        self.level = level
        self.names = [label.name for label in labels_of(run)]
        self.encoder = _encoder_of(run, progress) if run.scores[level]["uses_encoder"] else None
        self.model = load_model(run, level)

    def stream(self, passages: Passages, progress: Progress) -> Iterator[Prediction]:
        for start in range(0, len(passages), BATCH):
            progress(f"Predicting {self.level}s", start, len(passages))
            batch = passages[start : start + BATCH]
            distinct = list(dict.fromkeys(batch))
            vectors = embed(self.level, distinct, self.encoder) if self.encoder else None
            found = dict(zip(distinct, self.predict(examples_from(self.level, distinct, vectors)), strict=True))
            yield from (found[passage] for passage in batch)

    def predict(self, examples: Examples) -> list[Prediction]:
        probabilities = self.model.predict_proba(examples)
        chosen = self.model.decide(probabilities).tolist()
        return [
            Prediction(self.names[label], row[label], dict(zip(self.names, row, strict=True)))
            for label, row in zip(chosen, np.round(probabilities.astype(float), 4).tolist(), strict=True)
        ]


def _encoder_of(run: Run, progress: Progress) -> Encoder:
    try:
        encoder = load_encoder(run.encoder, progress)
    except EncoderUnavailable as error:
        raise Conflict(f"The model needs its encoder. {error}") from None
    if encoder.key != run.encoder_key:
        raise Conflict(f"The encoder {run.encoder} has changed since the model was trained. Train it again.")
    return encoder


def passage_of(text: str, target: str, spans: Sequence[Sequence[int]]) -> str | Target:
    return Target(text, target, tuple((start, end) for start, end in spans)) if target else text


def predict_passages(study: Study, passages: Passages, progress: Progress) -> tuple[Run, Iterator[Prediction]]:
    """A prediction for each text or Target, in order. Any refusal comes before the first of them."""
    levels = [Level.TARGET if isinstance(passage, Target) else Level.TWEET for passage in passages]
    run = require_model(study, set(levels))
    streams = {}
    for level in set(levels):
        own = [passage for passage, its_level in zip(passages, levels, strict=True) if its_level == level]
        streams[level] = Predictor(run, level, progress).stream(own, progress)
    return run, (next(streams[level]) for level in levels)


def answer(study: Study, asker: Member | None, texts: list[dict[str, Any]], progress: Progress) -> dict[str, Any]:
    """The result of a job that predicts. Other managers can read it, so it does not repeat the texts."""
    passages = [passage_of(item["text"], item["target"], item["spans"]) for item in texts]
    run, predictions = predict_passages(study, passages, progress)
    result = {"run": run.number, "predictions": [prediction._asdict() for prediction in predictions]}
    return result | {"revealed": _reveal_own_tweets(asker, [item["text"] for item in texts]) if asker else 0}


def _reveal_own_tweets(member: Member, texts: list[str]) -> int:
    """Whoever has the model's opinion on the text of one of the study's tweets no longer labels that tweet."""
    study = member.study
    same = Tweet.objects.included(study).filter(group__in={group_of(text) for text in texts})
    tweet_ids = list(same.values_list("pk", flat=True))
    for batch in chunks(tweet_ids, BATCH):
        with study.locked():
            Question.objects.bulk_create((Question(study=study, tweet_id=pk) for pk in batch), ignore_conflicts=True)
        reveal(member, Question.objects.filter(tweet__in=batch).values_list("pk", flat=True))
    return len(tweet_ids)
