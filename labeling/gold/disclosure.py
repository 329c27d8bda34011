"""A member who downloads votes has seen them, and no longer answers those questions."""

from django.db.models import Exists, OuterRef

from labeling.models import Abstention, Decision, Member, Question, Slot, Vote
from labeling.models.bulk import among, id_chunks, insert
from labeling.queue.blindness import REVEALED, reveal


def disclose(member: Member, last_vote: int, last_decision: int, *, finished_only: bool = False) -> None:
    """Reveal what was voted on or decided up to these ids. The member's own votes tell them nothing."""
    study = member.study
    votes = Vote.objects.visible().filter(study=study, pk__lte=last_vote).exclude(member=member)
    decisions = Decision.objects.filter(study=study, pk__lte=last_decision)
    if finished_only:
        votes = votes.filter(question__complete=True)
    seen = Abstention.objects.filter(member=member, reason=REVEALED)
    # A union and NOT EXISTS, because PostgreSQL would rerun a long subquery under OR or NOT IN for every row.
    shown = Question.objects.filter(pk__in=votes.values("question").union(decisions.values("question"), all=True))
    for ids in id_chunks(shown.exclude(Exists(seen.filter(question=OuterRef("pk"))))):
        with study.locked():
            open_slots = Slot.objects.filter(question__in=among(ids), free_from__isnull=False)
            reveal(member, set(open_slots.values_list("question", flat=True)))
            # The rest are many and have no queue to put right, so they are written in bulk.
            done = set(seen.filter(question__in=among(ids)).values_list("question", flat=True))
            rows = [(pk, member.pk, REVEALED.value) for pk in ids if pk not in done]
            insert(Abstention, "question_id member_id reason", rows)
