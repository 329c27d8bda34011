"""A study's three alphas, with what they rest on and what they mean."""

from typing import Any

import numpy as np
from django.db.models import QuerySet

from labeling.agreement.levels import LEVELS, three_levels
from labeling.agreement.loading import load_votes
from labeling.agreement.reading import verdict_on
from labeling.models import Abstention, Question, Study

Levels = dict[str, dict[str, Any]]


def current_headline(study: Study) -> Levels:
    return headline_from(study, load_votes(study, list(study.labels.all())))


def headline_from(study: Study, votes: np.ndarray) -> Levels:
    levels = three_levels(votes)
    gaps = {name: gaps_in(study, name, levels[name]["basis"]) for name in LEVELS}
    for name, level in levels.items():
        level |= gaps.get(name, gaps["target"]) | verdict_on(level)
    if study.ordered_labels:
        for name, ordinal in three_levels(votes, ordinal=True).items():
            levels[name]["ordinal"] = {field: ordinal[field] for field in ("alpha", "low", "high")}
    return levels


def questions_at(study: Study, level: str, basis: str) -> QuerySet[Question]:
    questions = Question.objects.in_sample(study) if basis == "sample" else Question.objects.included(study)
    return questions.filter(entity__isnull=level == "tweet")


def gaps_in(study: Study, level: str, basis: str) -> dict[str, int]:
    questions = questions_at(study, level, basis)
    skips = Abstention.objects.filter(member__study=study, reason=Abstention.Reason.SKIPPED)
    return {
        "skipped": questions.filter(pk__in=skips.values("question")).count(),
        "unfinished": questions.filter(state__in=[Question.State.OPEN, Question.State.STUCK]).count(),
    }
