"""Start tweets: choose the next one by its route, and open its questions."""

from collections.abc import Collection
from typing import Any

from django.db.models import F, QuerySet

from labeling.models import Lineup, Member, Question, Route, Study, Tweet
from labeling.models.bulk import chunks
from labeling.models.prepared import Update, prepared, prepared_update
from labeling.queue.sample import has_unasked_question, reach_next_tweet, rewind
from labeling.queue.settling import settle
from learning.routes import is_random_turn

TWEETS_PER_TRANSACTION = 25


def start_next_tweet(study: Study) -> Tweet | None:
    """Inside `study.locked()`. A manager's picks come first; then the random and the uncertain route take turns."""
    lined_up = next(iter(_next_in_line(study.pk)), None)
    go_random = lined_up is None or (
        lined_up.route == Route.UNCERTAIN and is_random_turn(lined_up.served, study.random_start, study.random_percent)
    )
    if go_random and (tweet := reach_next_tweet(study)):
        return _start(study, tweet, Route.RANDOM, None)
    if lined_up is None:
        return None
    lined_up.delete()
    return _start(study, lined_up.tweet, lined_up.route, lined_up.run)


def start_out_of_turn(member: Member) -> Tweet | None:
    """The next tweet in the random order that has a question for this member. It joins the sample only in its turn."""
    study = member.study
    unasked = has_unasked_question(
        study.asks_tweets and member.current_pass != Member.Pass.TARGETS,
        study.asks_targets and member.current_pass != Member.Pass.TWEETS,
    )
    tweets = Tweet.objects.eligible(study).filter(unasked, started=False, pk__gt=member.unblinded_through)
    tweet = tweets.filter(source__in=study.imports.finished()).order_by("source", "position").first()
    return tweet and _start(study, tweet, Route.RANDOM, None)


def ask(
    study: Study, tweet: Tweet, route: str | None = None, run: int | None = None, out_of_turn: bool = False
) -> None:
    """Open a started tweet's unasked questions, inside `study.locked()`. Only a pick opens imported ones."""
    route = route or (Route.RANDOM if tweet.route == Route.IMPORTED else tweet.route)
    on_demand = study.votes_on_demand and not tweet.in_sample and tweet.route != Route.IMPORTED
    questions = _questions_of(tweet.pk)
    ids = [
        question.pk
        for question in questions
        if (question.route == "" or (question.route, route) == (Route.IMPORTED, Route.PICKED))
        and (study.asks_targets if question.entity else study.asks_tweets)
    ]
    if study.asks_tweets and all(question.entity for question in questions):
        ids.append(Question.objects.create(study=study, tweet=tweet).pk)
    _open(ids, route, run, on_demand)
    if out_of_turn or any(question.out_of_turn for question in questions):
        imported = [question.pk for question in questions if question.route]
        Question.objects.filter(pk__in=ids).exclude(pk__in=imported).update(out_of_turn=True)
    settle(study, ids)


def catch_up(study: Study) -> None:
    """Bring the queue up to date after many tweets or targets came or went, or the draw changed."""
    unasked = has_unasked_question(study.asks_tweets, study.asks_targets)
    tweets = list(Tweet.objects.included(study).filter(unasked, started=True).only("route", "in_sample", "study"))
    for chunk in chunks(tweets, TWEETS_PER_TRANSACTION):
        with study.locked():
            for tweet in chunk:
                ask(study, tweet)
    still_eligible = Tweet.objects.eligible(study).filter(lineup__study=study)
    study.lineup.filter(route=Route.UNCERTAIN).exclude(tweet__in=still_eligible).delete()
    rewind(study)
    study.touch()


def _start(study: Study, tweet: Tweet, route: str, run: int | None) -> Tweet:
    tweet.route = tweet.route or route
    if _mark_started(tweet.pk, tweet.route):
        _count_served(study.pk)
        ask(study, tweet, route, run, out_of_turn=tweet.in_sample and route != Route.RANDOM)
    return tweet


@prepared
def _next_in_line(study: int) -> QuerySet[Lineup]:
    lineup = Lineup.objects.filter(study=study, tweet__started=False, tweet__excluded=False)
    lineup = lineup.select_related("tweet").annotate(served=F("study__served"))
    return lineup.order_by("route", "id")[:1]  # "picked" sorts before "uncertain".


@prepared_update
def _mark_started(tweet: int, route: str) -> Update:
    return Tweet.objects.filter(pk=tweet, started=False, excluded=False), {"started": True, "route": route}


@prepared_update
def _count_served(study: int) -> Update:
    return Study.objects.filter(pk=study), {"served": F("served") + 1}


@prepared
def _questions_of(tweet: int) -> QuerySet[Question, Any]:
    return Question.objects.filter(tweet=tweet).values_list("pk", "entity", "route", "out_of_turn", named=True)


@prepared_update
def _open(ids: Collection[int], route: str, run: int | None, on_demand: bool) -> Update:
    return Question.objects.filter(pk__in=ids), {"route": route, "run": run, "on_demand": on_demand}
