"""The random route: each import's seeded order, and the sample that it builds up."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from labeling.models import Import, Question, Study, Tweet
from labeling.queue.settling import settle_all

END = 1.0


def with_unasked_questions(study: Study, tweets: QuerySet[Tweet]) -> QuerySet[Tweet]:
    """Those with a question that the study asks, and that has been neither asked nor imported with labels."""
    own_question = Question.objects.filter(tweet=OuterRef("pk"), entity=None).exclude(route="")
    waiting_target = Question.objects.filter(tweet=OuterRef("pk"), entity__isnull=False, state=Question.State.WAITING)
    unasked = Q(pk__in=[])
    if study.asks_tweets:
        # Only a tweet with a route can have a question that has one; this spares most rows the look-up.
        unasked |= Q(route="") | Q(~Exists(own_question))
    if study.asks_targets:
        unasked |= Q(Exists(waiting_target))
    return tweets.filter(unasked)


def reach_next_tweet(study: Study) -> Tweet | None:
    """Move on to the next tweet with something to ask, in the import that has been sampled least."""
    imports = study.imports.finished().filter(reached__lt=END).only("study", "size", "sampled", "reached")
    for source in sorted(imports, key=lambda source: (source.sampled / max(source.size, 1), source.pk)):
        ahead = Tweet.objects.eligible(study).filter(source=source, position__gte=source.reached)
        tweet = with_unasked_questions(study, ahead.filter(started=False)).order_by("position").first()
        _advance(study, source, ahead, tweet)
        if tweet:
            tweet.in_sample = True
            return tweet
    return None


def _advance(study: Study, source: Import, ahead: QuerySet[Tweet], tweet: Tweet | None) -> None:
    """The tweet joins the sample, and so do the started and labelled ones that the order passed on the way."""
    place = tweet.position if tweet else END
    reached = ahead.filter(~Q(route="") | Q(pk=tweet.pk if tweet else 0), position__lte=place)
    joined = reached.filter(in_sample=False).update(in_sample=True)
    Import.objects.filter(pk=source.pk).update(reached=place, sampled=F("sampled") + joined)
    if study.votes_on_demand:
        settle_all(study, Question.objects.filter(tweet__in=reached, on_demand=True))


def rewind(study: Study) -> None:
    """Walk each order again, because tweets that it passed may now have something to ask."""
    for source in study.imports.finished():
        tweets = Tweet.objects.eligible(study).filter(source=source)
        size, sampled = tweets.count(), tweets.filter(in_sample=True).count()
        exhausted = sampled == size and not with_unasked_questions(study, tweets.filter(started=False)).exists()
        study.imports.filter(pk=source.pk).update(size=size, sampled=sampled, reached=END if exhausted else 0)
