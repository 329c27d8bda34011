"""Read a study's counted votes into the long table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from labeling.agreement.table import NO_LABEL, VOTE, ranks_of
from labeling.models import Label, Question, Route, Study, Vote
from labeling.models.questions import QuestionQuerySet

CHUNK = 10_000


def load_votes(study: Study, labels: Sequence[Label]) -> np.ndarray:
    """The counted votes on included questions. Questions, entities and annotators go by their primary keys."""
    counted = Vote.objects.counted().filter(study=study)
    columns = ("pk", "question", "member", "label", "guidelines_version", "seconds")
    rows = np.fromiter(counted.order_by("pk").values_list(*columns).iterator(CHUNK), (float, len(columns)))
    questions = _questions(study, Question.objects.included(study).filter(pk__in=counted.values("question")))

    places = np.full(len(rows), NO_LABEL)
    for place, label in enumerate(labels):
        places[rows[:, 3] == label.pk] = place
    # A label that was added a moment ago is not among `labels`, and must not pass for "not this entity".
    known = np.isin(rows[:, 1], questions["question"]) & ((places != NO_LABEL) | np.isnan(rows[:, 3]))
    ids, question_ids, members, _, versions, seconds = rows[known].T
    votes = questions[np.searchsorted(questions["question"], question_ids)]
    votes["id"], votes["annotator"], votes["label"] = ids, members, places[known]
    votes["version"], votes["seconds"] = np.nan_to_num(versions), seconds
    return votes


def _questions(study: Study, questions: QuestionQuerySet) -> np.ndarray:
    """A row for each question, holding what its votes share."""
    columns = ("pk", "tweet__external_id", "entity", "in_sample", "on_demand", "route")
    rows: list[Any] = list(questions.with_in_sample(study).order_by("pk").values_list(*columns))
    table = np.zeros(len(rows), VOTE)
    if rows:
        table["question"], tweets, entities, table["in_sample"], table["on_demand"], routes = zip(*rows, strict=True)
        table["tweet"] = ranks_of(tweets)
        table["entity"] = [entity or 0 for entity in entities]
        places = {route: place for place, route in enumerate(Route.values)}
        table["route"] = [places.get(route, -1) for route in routes]
    return table
