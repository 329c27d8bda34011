"""A random part of a study, for a model to learn from without labels, to rank, and to estimate shares on."""

import numpy as np
from django.db.models import F, Sum, Value

from labeling.models import Study
from labeling.training.levels import Level

# This many unlabelled rows are embedded before the rest.
WORKING_SET = 1000
# One run ranks about this many at most, which bounds its time and memory. A target's vector is several times as long.
MAX_POOL = {Level.TWEET: 100_000, Level.TARGET: 20_000}

_ROW = [
    ("key", np.int64),
    ("tweet", np.int64),
    ("entity", np.int64),
    ("group", np.int64),
    ("source", np.int64),
    ("started", bool),
    ("position", float),
]


def read_pool(study: Study, level: Level, size: int | None) -> np.ndarray:
    """About `size` rows, or all, in the order of the random route, so that any first part is a random part too."""
    rows = level.population(study).filter(**{level.of_tweet("source__in"): list(study.imports.finished())})
    if size is not None and (total := _rough_size(study, level)) > size:
        rows = rows.filter(**{level.of_tweet("position__lt"): size / total})
    tweet, entity = (F("pk"), Value(0)) if level == Level.TWEET else (F("tweet"), F("entity"))
    of_tweet = map(level.of_tweet, ("group", "source", "started", "position"))
    pool = np.fromiter(rows.values_list("pk", tweet, entity, *of_tweet).iterator(10_000), _ROW)
    return pool[np.argsort(pool["position"], kind="stable")]


def first_part(pool: np.ndarray, labelled_keys: np.ndarray, unlabelled: int) -> np.ndarray:
    """The pool as far as it takes to hold this many unlabelled rows."""
    return pool[np.cumsum(~np.isin(pool["key"], labelled_keys)) <= unlabelled]


def before_any_gap(pool: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """Each import's rows up to its first unusable one. Later ones may be usable because a model chose them."""
    kept = np.ones(len(pool), bool)
    for source in np.unique(pool["source"][~usable]):
        own = pool["source"] == source
        kept[own] = np.logical_and.accumulate(usable[own])
    return pool[kept]


def _rough_size(study: Study, level: Level) -> int:
    if level == Level.TWEET:
        return study.imports.finished().aggregate(size=Sum("size", default=0))["size"]
    targets = study.questions.filter(entity__isnull=False)
    return (targets.filter(tweet__drawn=True) if study.draw else targets).count()
