"""What a model reads: a tweet's text, or a target in its tweet."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet

from labeling.models import Question, Tweet
from labeling.models.bulk import among, chunks
from labeling.training.levels import IDS_PER_QUERY, Level
from learning.encoder import Encoder
from learning.examples import Examples
from learning.methods import AuthoredText
from learning.targets import Target, target_examples

# Strings at the tweet level, and Targets at the target level.
Passages = Sequence[Any]


def read_passages(level: Level, keys: np.ndarray) -> Passages:
    """In the order of the keys. A row that was deleted meanwhile reads as empty."""
    if level == Level.TWEET:
        rows = _with_keys(Tweet.objects.values_list("pk", "author", "text"), keys)
        texts = {pk: AuthoredText.by(author, text) if author else text for pk, author, text in rows}
        return [texts.get(key, "") for key in keys.tolist()]
    rows = _with_keys(Question.objects.values_list("pk", "tweet__text", "entity__name", "spans"), keys)
    targets = {pk: Target(text, name, spans) for pk, text, name, spans in rows}
    return [targets.get(key) or Target("", "") for key in keys.tolist()]


def _with_keys(rows: QuerySet[Any, Any], keys: np.ndarray) -> Iterator[Any]:
    for ids in chunks(np.sort(keys).tolist(), IDS_PER_QUERY):
        yield from rows.filter(pk__in=among(ids))


def embed(level: Level, passages: Passages, encoder: Encoder) -> np.ndarray:
    return encoder.embed(passages) if level == Level.TWEET else encoder.embed_targets(passages)


def examples_from(level: Level, passages: Passages, vectors: np.ndarray | None) -> Examples:
    return Examples(passages, vectors) if level == Level.TWEET else target_examples(passages, vectors)
