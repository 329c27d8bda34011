"""Claim and give back slots. A claim is an UPDATE on the slot's own columns, and its row count says who won."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from labeling.models import Abstention, Member, Slot, Vote
from labeling.models.prepared import Update, prepared, prepared_update

LEASE = timedelta(minutes=10)


class Offer(NamedTuple):
    tweet_id: int
    question_id: int
    free_from: datetime


def first_offer(member: Member, since: datetime | None) -> Offer | None:
    """The slot that has been free longest, among those that the member may take."""
    return next(iter(_offers_to(member, member.current_pass, since, None)), None)


def questions_offered(member: Member, tweet_id: int, *, any_pass: bool = False) -> list[int]:
    """The tweet's questions that have a free slot for the member."""
    offers = _offers_to(member, Member.Pass.BOTH if any_pass else member.current_pass, None, tweet_id)
    return sorted({offer.question_id for offer in offers})


def _offers_to(member: Member, in_pass: str, since: datetime | None, tweet_id: int | None) -> list[Offer]:
    for_tweets = None if in_pass == Member.Pass.BOTH else in_pass == Member.Pass.TWEETS
    after_tweet = member.unblinded_through or None
    rows = _offers(member.study_id, member.pk, timezone.now(), since, tweet_id, for_tweets, after_tweet)
    return [Offer(*row) for row in rows]


@prepared
def _offers(
    study: int,
    member: int,
    now: datetime,
    since: datetime | None,
    tweet: int | None,
    for_tweets: bool | None,
    after_tweet: int | None,
) -> QuerySet[Slot, Any]:
    theirs = {"question": OuterRef("question"), "member": member}
    optional = {"free_from__gte": since, "question__entity__isnull": for_tweets, "question__tweet__gt": after_tweet}
    slots = Slot.objects.filter(
        ~Exists(Slot.objects.filter(**theirs)),
        ~Exists(Vote.objects.filter(**theirs)),
        ~Exists(Abstention.objects.filter(**theirs)),
        free_from__lte=now,
        **{lookup: value for lookup, value in optional.items() if value is not None},
    ).values_list("question__tweet", "question", "free_from")
    # One tweet's slots are found through the tweet. Naming the study too would invite a walk through all of its own.
    return slots.filter(study=study).order_by("free_from")[:1] if tweet is None else slots.filter(question__tweet=tweet)


def held_by(member: Member | int, question_ids: Collection[int]) -> QuerySet[Slot]:
    """Their unfilled slots, including those whose lease ran out but that nobody else has taken."""
    return Slot.objects.filter(member=member, question__in=question_ids, free_from__isnull=False)


@prepared
def questions_held(member: int, question_ids: Collection[int]) -> QuerySet[Slot, int]:
    return held_by(member, question_ids).values_list("question", flat=True)


def claim(member: Member, question_id: int, until: datetime | None) -> bool:
    """Lease a free slot of the question or, with no end, fill it."""
    return bool(_claim(member.pk, question_id, timezone.now(), until))


@prepared_update
def _claim(member: int, question: int, now: datetime, until: datetime | None) -> Update:
    free = Slot.objects.filter(question=question, free_from__lte=now)
    longest_free = free.order_by("free_from").values("pk")[:1]
    return free.filter(pk__in=longest_free), {"member": member, "free_from": until}


def fill(member: Member, question_id: int) -> bool:
    """Fill the slot that the member holds, or else any free one."""
    return bool(_fill_held(member.pk, [question_id])) or claim(member, question_id, None)


@prepared_update
def _fill_held(member: int, question_ids: list[int]) -> Update:
    return held_by(member, question_ids), {"free_from": None}


def release(slots: QuerySet[Slot]) -> None:
    slots.update(member=None, free_from=timezone.now())
