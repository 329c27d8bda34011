"""Put tweets next in line."""

from collections.abc import Sequence

from labeling.errors import Refusal
from labeling.models import Lineup, Route, Study, Tweet
from labeling.queue.starting import ask

MAX_PICKS = 1000


def pick(study: Study, tweet_ids: Sequence[int]) -> None:
    """A manager wants these served next, even if they came with labels."""
    if len(tweet_ids) > MAX_PICKS:
        raise Refusal(f"Queue {MAX_PICKS:,} tweets at most at a time.")
    with study.locked():
        tweets = list(Tweet.objects.included(study).filter(pk__in=tweet_ids).order_by("pk"))
        study.lineup.filter(tweet__in=tweets).delete()
        Lineup.objects.bulk_create(Lineup(study=study, tweet=t, route=Route.PICKED) for t in tweets if not t.started)
        for tweet in tweets:
            if tweet.started:
                ask(study, tweet, Route.PICKED)


def line_up_uncertain(study: Study, tweet_ids: Sequence[int], run: int) -> None:
    """Replace the previous run's choices with this run's, most wanted first."""
    with study.locked():
        study.lineup.filter(route=Route.UNCERTAIN).delete()
        free = Tweet.objects.visible(study).eligible(study).filter(pk__in=tweet_ids, started=False, lineup=None)
        still_free = set(free.values_list("pk", flat=True))
        Lineup.objects.bulk_create(
            Lineup(study=study, tweet_id=pk, route=Route.UNCERTAIN, run=run) for pk in tweet_ids if pk in still_free
        )
