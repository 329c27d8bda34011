"""The random route: each import's seeded order, and the sample that it builds up."""

from typing import Any

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet

from labeling.models import Import, Question, Study, Tweet
from labeling.models.prepared import Update, prepared, prepared_update
from labeling.queue.settling import settle_all

END = 1.0


def has_unasked_question(asks_tweets: bool, asks_targets: bool) -> Q:
    """The tweet has a question that the study asks, and that was neither asked nor imported with labels."""
    waiting_target = Question.objects.filter(tweet=OuterRef("pk"), entity__isnull=False, state=Question.State.WAITING)
    # Only a tweet with a route can have a question that has one; this spares most rows the look-up.
    unasked = Q(route="") | Q(~_own_question_has_route()) if asks_tweets else Q()
    return unasked | Q(Exists(waiting_target)) if asks_targets else unasked


def _own_question_has_route() -> Exists:
    return Exists(Question.objects.filter(tweet=OuterRef("pk"), entity=None).exclude(route=""))


def reach_next_tweet(study: Study) -> Tweet | None:
    """Move on to the next tweet with something to ask, in the import that has been sampled least."""
    for source in sorted(_unexhausted(study.pk), key=lambda source: (source.sampled / max(source.size, 1), source.pk)):
        ahead = _first_unasked(source.pk, source.reached, bool(study.draw), study.asks_tweets, study.asks_targets)
        tweet = next(iter(ahead), None)
        _walk(study, source.pk, source.reached, tweet)
        if tweet:
            tweet.in_sample = True
            return tweet
    return None


def _walk(study: Study, source: int, reached: float, tweet: Tweet | None) -> None:
    """Follow the import's order as far as this tweet, or to its end."""
    order, place = (source, reached, bool(study.draw)), tweet.position if tweet else END
    joined = _join_sample(*order, place, tweet.pk if tweet else None)
    _take_turns(study.pk, *order, place)
    _move_on(source, place, joined)
    if joined > (tweet is not None and not tweet.in_sample):
        # Others joined on the way, and those asked on demand now need the full overlap.
        passed = _ahead(*order).filter(position__lte=place, started=True)
        settle_all(study, Question.objects.filter(tweet__in=passed, on_demand=True))


def is_all_asked(study: Study) -> bool:
    return not _unexhausted(study.pk)


def rewind(study: Study) -> None:
    """Walk each order again, because tweets that it passed may now have something to ask."""
    outside = Q(is_copy=True) | Q(drawn=False) if study.draw else Q(is_copy=True)
    routed = ~Q(route="")
    for source in study.imports.finished():
        # By its range of ids, which reads the table in order. The import's own index would jump about in it.
        ids = source.tweets.aggregate(first=Min("pk", default=0), last=Max("pk", default=0))
        tweets = Tweet.objects.filter(excluded=False, pk__range=(ids["first"], ids["last"]))
        tweets = tweets.alias(origin=F("source") + 0).filter(origin=source.pk)
        counts = tweets.aggregate(
            size=Count("pk", filter=~outside),
            sampled=Count("pk", filter=~outside & Q(in_sample=True)),
            besides=Count("pk", filter=outside & routed & Q(_own_question_has_route())),
            joining=Count("pk", filter=~outside & routed & Q(in_sample=False)),
        )
        some_may_join = counts.pop("joining") or study.questions.filter(out_of_turn=True).exists()
        unasked = has_unasked_question(study.asks_tweets, study.asks_targets)
        has_more = tweets.eligible(study).filter(unasked, started=False).exists()
        study.imports.filter(pk=source.pk).update(**counts, reached=0 if has_more or some_may_join else END)
        if some_may_join and not has_more:
            with study.locked():
                _walk(study, source.pk, 0, None)


def restart_sample(study: Study) -> None:
    """After the draw changed, keep in the sample only what the new order reaches without a gap.

    The rest were reached because they were drawn, and join again in their turn.
    """
    unasked = has_unasked_question(study.asks_tweets, study.asks_targets)
    for source in study.imports.finished():
        order = _ahead(source.pk, 0, bool(study.draw))
        with study.locked():
            if gap := order.filter(unasked, started=False, in_sample=False).order_by("position").first():
                order.filter(position__gt=gap.position, in_sample=True).update(in_sample=False)
            study.imports.filter(pk=source.pk).update(reached=0)
    settle_all(study, Question.objects.visible(study).filter(on_demand=True))


def _ahead(source: int, reached: float, has_draw: bool) -> QuerySet[Tweet]:
    return Tweet.objects.servable(within_draw=has_draw).filter(source=source, position__gte=reached)


@prepared
def _unexhausted(study: int) -> QuerySet[Import, Any]:
    imports = Import.objects.finished().filter(study=study, reached__lt=END)
    return imports.values_list("pk", "size", "sampled", "reached", named=True)


@prepared
def _first_unasked(
    source: int, reached: float, has_draw: bool, asks_tweets: bool, asks_targets: bool
) -> QuerySet[Tweet]:
    unasked = _ahead(source, reached, has_draw).filter(has_unasked_question(asks_tweets, asks_targets), started=False)
    return unasked.order_by("position")[:1]


@prepared_update
def _join_sample(source: int, reached: float, has_draw: bool, place: float, tweet: int | None) -> Update:
    """The tweet joins, and so do the started and labelled ones that the order passed on its way there."""
    joining = _ahead(source, reached, has_draw).filter(~Q(route="") | Q(pk=tweet), position__lte=place, in_sample=False)
    return joining, {"in_sample": True}


@prepared_update
def _take_turns(study: int, source: int, reached: float, has_draw: bool, place: float) -> Update:
    passed = _ahead(source, reached, has_draw).filter(position__lte=place, pk=OuterRef("tweet"))
    return Question.objects.filter(Exists(passed), study=study, out_of_turn=True), {"out_of_turn": False}


@prepared_update
def _move_on(source: int, place: float, joined: int) -> Update:
    return Import.objects.filter(pk=source), {"reached": place, "sampled": F("sampled") + joined}
