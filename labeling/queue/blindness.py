"""Whoever has seen others' votes or a model's opinion on a question no longer answers it."""

from collections.abc import Collection, Iterable

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from labeling.models import Abstention, Decision, Lineup, Member, Question, Route, Slot
from labeling.models.bulk import chunks
from labeling.models.prepared import prepared
from labeling.queue import slots
from labeling.queue.settling import CHUNK, settle
from labeling.queue.tasks import refresh_queue

REVEALED = Abstention.Reason.REVEALED


def reveal(member: Member, question_ids: Iterable[int]) -> None:
    """Call this before showing a member votes, a decision, gold or a prediction on these questions."""
    for chunk in map(set, chunks(question_ids, CHUNK)):
        if unseen := chunk.difference(_revealed(member.pk, chunk)):
            _reveal(member, unseen)


def _reveal(member: Member, ids: set[int]) -> None:
    with member.study.locked():
        rows = (Abstention(question_id=pk, member=member, reason=REVEALED) for pk in ids)
        Abstention.objects.bulk_create(rows, ignore_conflicts=True)
        unfinished = set(
            Slot.objects.filter(question__in=ids, free_from__isnull=False).values_list("question", flat=True)
        )
        if unfinished:
            slots.release(slots.held_by(member, unfinished))
            settle(member.study, unfinished)


def reveal_every_tweet(member: Member) -> None:
    """They take the model's opinion on all tweets so far, which ends their labelling of those."""
    with member.study.locked():
        member.unblinded_through = member.study.tweets.aggregate(last=Max("pk"))["last"] or 0
        member.save(update_fields=["unblinded_through"])
        slots.release(Slot.objects.filter(study=member.study, member=member, free_from__isnull=False))
    refresh_queue(member.study, unfinished_only=True)


def locked_questions(member: Member, questions: Collection[Question]) -> set[int]:
    """The ids of those on which the member's own vote can no longer be given or changed."""
    predicted = {question.pk for question in questions if question.tweet_id <= member.unblinded_through}
    ids = [question.pk for question in questions]
    return predicted.union(_revealed(member.pk, ids), _examples(ids))


def still_asked() -> Q:
    """The question wants votes, or a manager has queued its tweet. Imported labels make it look finished even so."""
    open_slots = Slot.objects.filter(question=OuterRef("pk"), free_from__isnull=False)
    return Q(Exists(open_slots)) | Q(Exists(Lineup.objects.filter(tweet=OuterRef("tweet"), route=Route.PICKED)))


@prepared
def _examples(ids: Collection[int]) -> QuerySet[Decision, int]:
    return Decision.objects.standing().filter(question__in=ids, is_example=True).values_list("question", flat=True)


@prepared
def _revealed(member: int, ids: Collection[int]) -> QuerySet[Abstention, int]:
    rows = Abstention.objects.filter(question__in=ids, member=member, reason=REVEALED)
    return rows.values_list("question", flat=True)
