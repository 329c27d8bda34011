"""A study has a model for its tweets and another for its targets."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from django.db.models import QuerySet

from labeling.models import Label, Polarity, Question, Study, Tweet
from labeling.models.questions import QuestionQuerySet

SIGNS = {Polarity.NEGATIVE.value: -1, Polarity.NEUTRAL.value: 0, Polarity.POSITIVE.value: 1}
IDS_PER_QUERY = 5000


class Level(StrEnum):
    """A row's key is its tweet's id at the tweet level, and its question's id at the target level."""

    TWEET = "tweet"
    TARGET = "target"

    def of_tweet(self, field: str) -> str:
        """The look-up of a tweet's field from this level's rows."""
        return field if self == Level.TWEET else f"tweet__{field}"

    def rows(self, study: Study) -> QuerySet[Any]:
        if self == Level.TWEET:
            return Tweet.objects.included(study).filter(erased=False)
        return questions_at(self, study)

    def population(self, study: Study) -> QuerySet[Any]:
        """The rows that the random sample stands for: one of each duplicate group, within the draw."""
        wanted = {"is_copy": False} | ({"drawn": True} if study.draw else {})
        return self.rows(study).filter(**{self.of_tweet(field): value for field, value in wanted.items()})


def questions_at(level: Level, study: Study) -> QuestionQuerySet:
    questions = Question.objects.included(study).exclude(state=Question.State.DISMISSED)
    return questions.filter(entity__isnull=level == Level.TWEET, tweet__excluded=False, tweet__erased=False)


def polarities_of(labels: Sequence[Label]) -> list[int | None]:
    return [SIGNS.get(label.polarity) for label in labels]
