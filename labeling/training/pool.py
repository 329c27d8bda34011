"""A random part of a study, for a model to learn from without labels, to rank, and to estimate shares on."""

import numpy as np
from django.db.models import F, Sum, Value

from labeling.models import Study
from labeling.training.levels import Level

# What a run reads when it has no stored vectors, and what is embedded before the rest.
WORKING_SET = 1000
# One run ranks about this many at most, which bounds its time and memory.
MAX_POOL = 100_000

_ROW = [
    ("key", np.int64),
    ("tweet", np.int64),
    ("source", np.int64),
    ("entity", np.int64),
    ("started", bool),
    ("position", float),
]


def population_size(study: Study, level: Level) -> int:
    if level == Level.TWEET:
        return study.imports.finished().aggregate(size=Sum("size", default=0))["size"]
    return study.questions.filter(entity__isnull=False).count()


def working_set_size(study: Study) -> int:
    """It grows with the tweets served, so that it never runs out of new ones."""
    return WORKING_SET + study.served


def read_pool(study: Study, level: Level, size: int | None) -> np.ndarray:
    """About `size` rows, or all, in the order of the random route, so that any first part is a random part too."""
    rows = level.population(study).filter(**{level.of_tweet("source__in"): list(study.imports.finished())})
    if size is not None:
        rows = rows.filter(**{level.of_tweet("position__lt"): size / max(population_size(study, level), 1)})
    tweet, entity = (F("pk"), Value(0)) if level == Level.TWEET else (F("tweet"), F("entity"))
    source, started, position = map(level.of_tweet, ("source", "started", "position"))
    pool = np.fromiter(rows.values_list("pk", tweet, source, entity, started, position).iterator(10_000), _ROW)
    return pool[np.argsort(pool["position"], kind="stable")]
