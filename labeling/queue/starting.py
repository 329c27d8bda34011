"""Start tweets: choose the next one by its route, and open its questions."""

from django.db.models import F, Q

from labeling.models import Lineup, Question, Route, Study, Tweet
from labeling.queue.sample import reach_next_tweet, rewind, with_unasked_questions
from labeling.queue.settling import CHUNK, settle
from learning.routes import is_random_turn


def start_next_tweet(study: Study) -> Tweet | None:
    """Inside `study.locked()`. A manager's picks come first; then the random and the uncertain route take turns."""
    # "picked" sorts before "uncertain".
    lined_up = Lineup.objects.filter(study=study).select_related("tweet").order_by("route", "id").first()
    go_random = lined_up is None or (lined_up.route == Route.UNCERTAIN and _is_random_turn(study))
    if go_random and (tweet := reach_next_tweet(study)):
        return _start(study, tweet, Route.RANDOM, None)
    return _start(study, lined_up.tweet, lined_up.route, lined_up.run) if lined_up else None


def _is_random_turn(study: Study) -> bool:
    served = Study.objects.values_list("served", flat=True).get(pk=study.pk)
    return is_random_turn(served, study.random_start, study.random_percent)


def _start(study: Study, tweet: Tweet, route: str, run: int | None) -> Tweet:
    Lineup.objects.filter(tweet=tweet).delete()
    tweet.route = tweet.route or route
    if Tweet.objects.filter(pk=tweet.pk, started=False, excluded=False).update(started=True, route=tweet.route):
        Study.objects.filter(pk=study.pk).update(served=F("served") + 1)
        ask(study, tweet, route, run)
    return tweet


def ask(study: Study, tweet: Tweet, route: str | None = None, run: int | None = None) -> None:
    """Open a started tweet's unasked questions, inside `study.locked()`. Only a pick opens imported ones."""
    route = route or (Route.RANDOM if tweet.route == Route.IMPORTED else tweet.route)
    questions = Question.objects.filter(tweet=tweet)
    if study.asks_tweets:
        Question.objects.bulk_create([Question(study=study, tweet=tweet)], ignore_conflicts=True)
    unasked = Q(route="") | Q(route=Route.IMPORTED) if route == Route.PICKED else Q(route="")
    if not study.asks_targets:
        unasked &= Q(entity=None)
    ids = list(questions.filter(unasked).values_list("pk", flat=True))
    on_demand = study.votes_on_demand and not tweet.in_sample and tweet.route != Route.IMPORTED
    Question.objects.filter(pk__in=ids).update(route=route, run=run, on_demand=on_demand)
    settle(study, ids)


def catch_up(study: Study) -> None:
    """Bring the queue up to date after many tweets or targets came or went, or the draw changed."""
    tweets = list(
        with_unasked_questions(study, study.tweets.filter(started=True, excluded=False)).defer("text", "extra")
    )
    step = CHUNK // 20  # Each tweet takes several queries.
    for start in range(0, len(tweets), step):
        with study.locked():
            for tweet in tweets[start : start + step]:
                ask(study, tweet)
    study.lineup.filter(route=Route.UNCERTAIN).exclude(
        tweet__in=Tweet.objects.eligible(study).filter(lineup__study=study)
    ).delete()
    rewind(study)
    study.touch()
