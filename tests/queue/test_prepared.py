from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from labeling.models import Study, Tweet
from labeling.models.prepared import LONGEST_LIST, prepared, prepared_update
from tests.builders import add_tweets


def tweets_among(ids, but_text, excluded, since):
    tweets = Tweet.objects.filter(pk__in=ids, excluded=excluded).exclude(text=but_text).select_related("study")
    return (tweets.filter(study__created_at__gte=since) if since else tweets).order_by("pk")


def test_a_prepared_query_gives_what_the_orm_gives_for_every_shape_of_argument(study):
    ids = [tweet.pk for tweet in add_tweets(study, ["100% %s", "it's", *map(str, range(LONGEST_LIST))])]
    Tweet.objects.filter(pk=ids[2]).update(excluded=True)
    quick = prepared(tweets_among)
    for length in (0, 1, 3, 1, len(ids)):
        for text in ("100% %s", "it's"):
            for excluded in (True, False):
                for since in (None, study.created_at, timezone.now() + timedelta(days=1)):
                    arguments = (ids[:length], text, excluded, since)
                    assert quick(*arguments) == list(tweets_among(*arguments))
    assert quick(ids[:1], "", False, None)[0].study.created_at == study.created_at


def test_a_prepared_update_takes_new_values_each_time_and_counts_its_rows(study):
    add_served = prepared_update(lambda ids, more: (Study.objects.filter(pk__in=ids), {"served": F("served") + more}))
    assert [add_served([study.pk], 2), add_served([study.pk], 5), add_served([0], 1), add_served([], 1)] == [1, 1, 0, 0]
    assert Study.objects.get().served == 7
