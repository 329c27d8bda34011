"""The tweets, targets and votes that fit some filters, shaped so that a page of them in id order comes quickly."""

from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, QuerySet

from labeling.browse.filters import (
    Filters,
    is_on_questions,
    question_conditions,
    tweet_conditions,
    tweet_state_conditions,
)
from labeling.browse.index import candidates, unindexed_imports
from labeling.browse.labels import FINISHED
from labeling.browse.search import required_spellings
from labeling.browse.tasks import build_index
from labeling.models import Import, Question, Study, Tweet, Vote
from labeling.models.bulk import among

# Up to this many rows are as quick to sort as to walk, and take a few tens of milliseconds to test one by one.
FEW = 20_000


def find_tweets(study: Study, filters: Filters, after: int = 0, wanted: int = 100) -> QuerySet[Tweet]:
    """`after` and `wanted` describe the page that will be read. They choose the query's shape, not its result."""
    tweets = _searched(study, filters.get("q", "")).filter(*tweet_conditions(study, filters))
    if not is_on_questions(filters):
        return tweets.filter(*tweet_state_conditions(filters))
    questions = Question.objects.filter(*question_conditions(study, filters))
    # Where many fit, testing tweet after tweet soon fills the page. Where few do, it is quicker to collect them all.
    one_by_one = tweets.filter(Exists(_visible(questions).filter(tweet=OuterRef("pk"))))
    if one_by_one.filter(pk__gt=after, pk__lte=after + FEW)[wanted:].exists():
        return one_by_one
    return tweets.filter(pk__in=questions.visible(study).values("tweet"))


def find_questions(study: Study, filters: Filters) -> QuerySet[Question]:
    questions = _walk(Question.objects.all(), study).filter(*question_conditions(study, filters))
    if on_tweets := list(tweet_conditions(study, filters)):
        return questions.filter(Exists(Tweet.objects.filter(*on_tweets, pk=OuterRef("tweet"))))
    return questions


def find_votes(study: Study, filters: Filters, unfinished: bool) -> QuerySet[Vote]:
    questions = find_questions(study, filters).filter(pk=OuterRef("question"))
    return Vote.objects.visible().filter(Exists(questions if unfinished else questions.filter(FINISHED)), study=study)


def _searched(study: Study, query: str) -> QuerySet[Tweet]:
    """At least the tweets that the query finds. The first look at a large study has it indexed."""
    if "id:" in query or not _is_large(Tweet.objects.all(), study):
        return Tweet.objects.visible(study)
    if unindexed_imports(study).exists():
        build_index.enqueue(study)
        keys = None
    else:
        keys = candidates(study, required_spellings(query))
    tweets = _walk(Tweet.objects.all(), study)
    return tweets if keys is None else tweets.filter(pk__in=among(keys))


def _walk(rows: QuerySet[Any], study: Study) -> QuerySet[Any]:
    """A study's rows. Through the index on the study, SQLite would fetch and sort them all before it gave the first."""
    if connection.vendor == "sqlite" and _is_large(rows, study):
        return _visible(rows).alias(unindexed=F("study") + 0).filter(unindexed=study.pk)
    return _visible(rows).filter(study=study)


def _is_large(rows: QuerySet[Any], study: Study) -> bool:
    return rows.filter(study=study)[FEW:].exists()


def _visible(rows: QuerySet[Any]) -> QuerySet[Any]:
    return rows.exclude(source__in=Import.objects.unfinished())
