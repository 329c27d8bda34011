"""A study has a model for its tweets and another for its targets. This is all that differs in reading them."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import QuerySet

from labeling.models import Label, Polarity, Question, Study, Tweet
from learning.methods import AuthoredText

SIGNS = {Polarity.NEGATIVE.value: -1, Polarity.NEUTRAL.value: 0, Polarity.POSITIVE.value: 1}
IDS_PER_QUERY = 5000

Spans = Sequence[Sequence[int]]


class Passage(NamedTuple):
    """What a model reads: a tweet's text and, for a target, where it is mentioned."""

    text: str
    spans: Spans = ()


class Level(StrEnum):
    """A row's key is its tweet's id at the tweet level, and its question's id at the target level."""

    TWEET = "tweet"
    TARGET = "target"

    def is_asked_in(self, study: Study) -> bool:
        return study.asks_tweets if self == Level.TWEET else study.asks_targets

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


def questions_at(level: Level, study: Study) -> QuerySet[Question]:
    questions = Question.objects.included(study).exclude(state=Question.State.DISMISSED)
    return questions.filter(entity__isnull=level == Level.TWEET, tweet__excluded=False, tweet__erased=False)


def read_passages(level: Level, keys: Sequence[int]) -> list[Passage]:
    """In the order of the keys. A row that was deleted meanwhile reads as empty."""
    if level == Level.TWEET:
        rows = _by_key(Tweet.objects.values_list("pk", "author", "text"), keys)
        found = {pk: Passage(AuthoredText.by(author, text)) for pk, author, text in rows}
    else:
        rows = _by_key(Question.objects.values_list("pk", "tweet__text", "spans"), keys)
        found = {pk: Passage(text, spans) for pk, text, spans in rows}
    return [found.get(key, Passage("")) for key in keys]


def _by_key(rows: QuerySet[Any, Any], keys: Sequence[int]) -> Iterator[Any]:
    remaining = iter(keys)
    while batch := list(islice(remaining, IDS_PER_QUERY)):
        yield from rows.filter(pk__in=batch)


def polarities_of(labels: Sequence[Label]) -> list[int | None]:
    return [SIGNS.get(label.polarity) for label in labels]
