"""Claim and give back slots. A claim is an UPDATE on the slot's own columns, and its row count says who won."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from labeling.models import Abstention, Member, Slot, Vote

LEASE = timedelta(minutes=10)


def offered_to(member: Member, *, any_pass: bool = False) -> QuerySet[Slot]:
    """The free slots that this member may take, longest free first."""
    theirs = {"question": OuterRef("question"), "member": member}
    slots = Slot.objects.filter(
        ~Exists(Slot.objects.filter(**theirs)),
        ~Exists(Vote.objects.filter(**theirs)),
        ~Exists(Abstention.objects.filter(**theirs)),
        study=member.study,
        free_from__lte=timezone.now(),
    )
    if member.current_pass != Member.Pass.BOTH and not any_pass:
        slots = slots.filter(question__entity__isnull=member.current_pass == Member.Pass.TWEETS)
    if member.unblinded_through:
        slots = slots.filter(question__tweet__gt=member.unblinded_through)
    return slots.order_by("free_from")


def held_by(member: Member, question_ids: Iterable[int]) -> QuerySet[Slot]:
    """Their unfilled slots, including those whose lease ran out but that nobody else has taken."""
    return Slot.objects.filter(member=member, question__in=question_ids, free_from__isnull=False)


def claim(member: Member, question_id: int, until: datetime | None) -> bool:
    """Lease a free slot of the question or, with no end, fill it."""
    free = Slot.objects.filter(question=question_id, free_from__lte=timezone.now())
    longest_free = free.order_by("free_from").values("pk")[:1]
    return bool(free.filter(pk__in=longest_free).update(member=member, free_from=until))


def fill(member: Member, question_id: int) -> bool:
    """Fill the slot that the member holds, or else any free one."""
    return bool(held_by(member, [question_id]).update(free_from=None)) or claim(member, question_id, None)


def release(slots: QuerySet[Slot]) -> None:
    slots.update(member=None, free_from=timezone.now())
