"""Each label's share of the study and of each entity's targets, with a stratum or two for each import."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Count, Min, Q

from labeling.models import Label, Question, Route, Study
from labeling.queue.sample import END
from labeling.training.fitting import Fitted
from labeling.training.levels import Level
from learning.shares import Stratum, estimate_shares

MAX_ENTITIES = 500
# Fewer would say little about the entity, and much about single votes.
MIN_ENTITY_SAMPLE = 5


@dataclass(frozen=True)
class _Part:
    """Questions of one import that had the same chance of being in the sample."""

    source: int
    size: int
    # Targets that came with labels say nothing of those found later. None takes both kinds.
    imported: bool | None = None
    # The first place in the random order with a target that has not been asked, as after an entity is added.
    gap: float = END


def describe_shares(study: Study, fitted: Fitted, labels: Sequence[Label]) -> dict[str, Any]:
    estimator = _Estimator(study, fitted, labels)
    if fitted.material.level == Level.TWEET:
        imports = [_Part(*row) for row in study.imports.finished().values_list("pk", "size")]
        return {"shares": estimator.estimate(imports), "entities": []}

    by_entity = _parts_by_entity(study)
    sample_sizes = Counter(estimator.sample["entity"].tolist())
    sampled = [entity for entity in by_entity if sample_sizes[entity] >= MIN_ENTITY_SAMPLE]
    largest = sorted(sampled, key=lambda pk: (-sum(part.size for part in by_entity[pk]), pk))[:MAX_ENTITIES]
    names = dict(study.entities.filter(pk__in=largest).values_list("pk", "name"))
    entities = [{"entity": names[pk], **estimator.estimate(by_entity[pk], pk)} for pk in largest if pk in names]
    every_part = [part for parts in by_entity.values() for part in parts]
    return {"shares": estimator.estimate(_joined(every_part)), "entities": entities}


def _parts_by_entity(study: Study) -> dict[int, list[_Part]]:
    targets = Level.TARGET.population(study).annotate(imported=Q(route=Route.IMPORTED))
    rows = targets.values_list("entity", "tweet__source", "imported").annotate(
        size=Count("pk"), gap=Min("tweet__position", filter=Q(state=Question.State.WAITING), default=END)
    )
    parts = defaultdict(list)
    for entity, source, imported, size, gap in rows:
        parts[entity].append(_Part(source, size, imported, gap))
    return parts


def _joined(parts: Sequence[_Part]) -> list[_Part]:
    """Across entities, the sample is fair only as far as the order has been followed for all of them."""
    alike = defaultdict(list)
    for part in parts:
        alike[part.source, part.imported].append(part)
    return [
        _Part(source, sum(part.size for part in group), imported, min(part.gap for part in group))
        for (source, imported), group in alike.items()
    ]


class _Estimator:
    def __init__(self, study: Study, fitted: Fitted, labels: Sequence[Label]) -> None:
        labelled = fitted.material.labelled
        self.labels, self.is_representative = labels, labelled.is_representative
        self.pool = fitted.material.predicted
        self.predictions = fitted.probabilities_of(self.pool["key"])
        self.pool_imported = np.isin(self.pool["key"], labelled.keys[labelled.rows["imported"]])
        # Like the population, the sample counts each duplicate group once, and only within the draw.
        counted = labelled.scored & ~labelled.rows["is_copy"] & (labelled.rows["drawn"] | (not study.draw))
        self.sample, self.votes = labelled.rows[counted], labelled.votes[counted]
        self.held_out = fitted.labelled_held_out[counted]

    def estimate(self, parts: Sequence[_Part], entity: int | None = None) -> dict[str, Any]:
        strata = [self._stratum(part, entity) for part in parts if part.size]
        if not strata:
            return {"size": 0, "sampled": 0, "unknown": 0, "labels": []}
        shares, alone = estimate_shares(strata), estimate_shares(strata, use_model=False)
        columns = ("label", "share", "low", "high", "sample_low", "sample_high")
        rows = zip(map(str, self.labels), shares.share, shares.low, shares.high, alone.low, alone.high, strict=True)
        return {
            "size": sum(part.size for part in parts),
            "sampled": shares.sampled,
            "unknown": sum(stratum.size for stratum in strata if not len(stratum.sample_votes)),
            "labels": [dict(zip(columns, row, strict=True)) for row in rows],
        }

    def _stratum(self, part: _Part, entity: int | None) -> Stratum:
        def belongs(rows: np.ndarray, imported: np.ndarray) -> np.ndarray:
            is_its_kind = part.imported is None or imported == part.imported
            return (rows["source"] == part.source) & (entity is None or rows["entity"] == entity) & is_its_kind

        sampled = belongs(self.sample, self.sample["imported"])
        if self.is_representative:
            sampled &= self.sample["position"] < part.gap
        # A small stratum may have no row in the pool. Its own sample stands in or, failing that, the whole study's.
        own = self.predictions[belongs(self.pool, self.pool_imported)]
        choices = (own, self.held_out[sampled], self.predictions, self.held_out)
        return Stratum(part.size, next(filter(len, choices)), self.votes[sampled], self.held_out[sampled])
