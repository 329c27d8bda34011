"""What a study's people have said, as arrays that a learner can be fitted and scored on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from labeling.models import Decision, Label, Question, Route, Study, Vote
from labeling.models.bulk import among, chunks
from labeling.training.levels import IDS_PER_QUERY, Level, questions_at

# More would cost minutes for each run, and add next to nothing.
MAX_LABELLED = 20_000
MIN_SAMPLE = 30

_FIELDS = {
    "question": ("pk", np.int64),
    "tweet": ("tweet", np.int64),
    "group": ("tweet__group", np.int64),
    "source": ("tweet__source", np.int64),
    "complete": ("complete", bool),
    "in_sample": ("in_sample", bool),
    "imported": ("imported", bool),
    "position": ("tweet__position", float),
    "drawn": ("tweet__drawn", bool),
    "is_copy": ("tweet__is_copy", bool),
}


@dataclass(frozen=True)
class Labelled:
    """One entry for each labelled question of a level, in the order of their ids."""

    level: Level
    # A record array, with the fields above and `entity`.
    rows: np.ndarray
    # A column for each label: the decision as one vote, or else the counted votes.
    votes: np.ndarray
    # The counted votes, whatever was decided.
    cast: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def keys(self) -> np.ndarray:
        return self.rows["tweet" if self.level == Level.TWEET else "question"]

    @property
    def groups(self) -> np.ndarray:
        return self.rows["group"]

    @property
    def is_representative(self) -> bool:
        return bool(self.rows["in_sample"].sum() >= MIN_SAMPLE)

    @property
    def scored(self) -> np.ndarray:
        """Which rows the figures come from: the random sample or, while that is too small, all."""
        return self.rows["in_sample"] if self.is_representative else np.ones(len(self), bool)


def read_labelled(study: Study, level: Level, labels: Sequence[Label]) -> Labelled:
    """Past MAX_LABELLED, questions answered here come before imported ones, and each kind in random order."""
    votes = Vote.objects.counted().filter(question=OuterRef("pk"))
    states = [state for state in Question.State.values if state != Question.State.WAITING]
    questions = questions_at(level, study).filter(state__in=states)
    questions = questions.exclude(~Exists(votes), state__in=[Question.State.OPEN, Question.State.STUCK])
    questions = questions.with_in_sample(study).annotate(imported=Q(route=Route.IMPORTED))
    found = questions.order_by("imported", "tweet__position").values_list(*(f for f, _ in _FIELDS.values()), "entity")
    kinds = [*((name, kind) for name, (_, kind) in _FIELDS.items()), ("entity", np.int64)]
    rows = np.array(sorted((*row[:-1], row[-1] or 0) for row in found[:MAX_LABELLED]), kinds)
    question_ids = rows["question"].tolist()
    cast = _count(Vote.objects.counted(), question_ids, labels)
    decisions = _count(Decision.objects.standing(), question_ids, labels)
    said = np.where(decisions.any(axis=1, keepdims=True), decisions, cast)[:, :-1]
    usable = said.any(axis=1)
    return Labelled(level, rows[usable], said[usable], cast[usable, :-1])


def _count(answers: QuerySet[Any], question_ids: list[int], labels: Sequence[Label]) -> np.ndarray:
    """A last, extra column takes "not this entity", and any label that was added a moment ago."""
    row_of = {pk: row for row, pk in enumerate(question_ids)}
    column_of = {label.pk: column for column, label in enumerate(labels)}
    counts = np.zeros((len(question_ids), len(labels) + 1))
    for ids in chunks(question_ids, IDS_PER_QUERY):
        for pk, label in answers.filter(question__in=among(ids)).values_list("question", "label"):
            counts[row_of[pk], column_of.get(label, -1)] += 1
    return counts
