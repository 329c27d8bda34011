"""Each label's share of the study and of each entity's targets, with one stratum for each import."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from django.db.models import Count

from labeling.models import Label, Study
from labeling.training.fitting import Fitted
from labeling.training.levels import Level
from learning.shares import Stratum, estimate_shares

MAX_ENTITIES = 500
# Fewer would say little about the entity, and much about single votes.
MIN_ENTITY_SAMPLE = 5


def describe_shares(study: Study, fitted: Fitted, labels: Sequence[Label]) -> dict[str, Any]:
    estimator = _Estimator(fitted, labels)
    if fitted.material.level == Level.TWEET:
        sizes = dict(study.imports.finished().values_list("pk", "size"))
        return {"shares": estimator.estimate(sizes), "entities": []}

    by_entity: dict[int, dict[int, int]] = defaultdict(dict)
    by_import: Counter[int] = Counter()
    targets = Level.TARGET.population(study).values_list("entity", "tweet__source")
    for entity, source, size in targets.annotate(size=Count("pk")):
        by_entity[entity][source] = size
        by_import[source] += size
    sample_sizes = Counter(estimator.sample["entity"].tolist())
    sampled = [entity for entity in by_entity if sample_sizes[entity] >= MIN_ENTITY_SAMPLE]
    largest = sorted(sampled, key=lambda entity: (-sum(by_entity[entity].values()), entity))[:MAX_ENTITIES]
    names = dict(study.entities.filter(pk__in=largest).values_list("pk", "name"))
    entities = [{"entity": names[pk], **estimator.estimate(by_entity[pk], pk)} for pk in largest if pk in names]
    return {"shares": estimator.estimate(by_import), "entities": entities}


class _Estimator:
    def __init__(self, fitted: Fitted, labels: Sequence[Label]) -> None:
        labelled = fitted.material.labelled
        self.labels = labels
        self.pool = fitted.material.predicted
        self.predictions = fitted.probabilities_of(self.pool["key"])
        # Like the population, the sample counts each duplicate group once.
        counted = labelled.scored & ~labelled.rows["is_copy"]
        self.sample, self.votes = labelled.rows[counted], labelled.votes[counted]
        self.held_out = fitted.labelled_held_out[counted]

    def estimate(self, sizes: Mapping[int, int], entity: int | None = None) -> dict[str, Any]:
        strata = [self._stratum(source, size, entity) for source, size in sizes.items() if size]
        if not strata:
            return {"size": 0, "sampled": 0, "labels": []}
        shares, alone = estimate_shares(strata), estimate_shares(strata, use_model=False)
        columns = ("label", "share", "low", "high", "sample_low", "sample_high")
        rows = zip(map(str, self.labels), shares.share, shares.low, shares.high, alone.low, alone.high, strict=True)
        return {
            "size": sum(sizes.values()),
            "sampled": shares.sampled,
            "labels": [dict(zip(columns, row, strict=True)) for row in rows],
        }

    def _stratum(self, source: int, size: int, entity: int | None) -> Stratum:
        def belongs(rows: np.ndarray) -> np.ndarray:
            return (rows["source"] == source) & (entity is None or rows["entity"] == entity)

        sampled = belongs(self.sample)
        # A small stratum may have no row in the pool. Its own sample stands in or, failing that, the whole study's.
        choices = (self.predictions[belongs(self.pool)], self.held_out[sampled], self.predictions, self.held_out)
        return Stratum(size, next(filter(len, choices)), self.votes[sampled], self.held_out[sampled])
