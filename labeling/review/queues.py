"""What waits for a reviewer."""

from django.db.models import Q, QuerySet, TextChoices

from labeling.models import Decision, Question, Study

Flag, State = Question.Flag, Question.State


class ReviewQueue(TextChoices):
    DISPUTED = "disputed"
    STUCK = "stuck"
    FLAGGED = "flagged"
    DOUBTED = "doubted"
    DECIDED = "decided"


def waiting_in(study: Study, queue: str, level: str = "") -> QuerySet[Question]:
    """The questions in one queue; with a level, only tweets or only targets."""
    # Naming the condition of the index on flags lets the database use it.
    flagged = Q(flag__gt="")
    decided_here = Decision.objects.standing().filter(member__study=study)
    conditions: dict[str, Q] = {
        ReviewQueue.DISPUTED: Q(state=State.DISPUTED),
        ReviewQueue.STUCK: Q(state=State.STUCK),
        ReviewQueue.FLAGGED: flagged & ~Q(flag=Flag.DOUBTED),
        ReviewQueue.DOUBTED: flagged & Q(flag=Flag.DOUBTED),
        ReviewQueue.DECIDED: Q(pk__in=decided_here.values("question")),
    }
    questions = Question.objects.included(study).filter(conditions[queue])
    return questions.filter(entity__isnull=level == "tweet") if level else questions


def queue_sizes(study: Study, level: str = "") -> dict[str, int]:
    return {queue: waiting_in(study, queue, level).count() for queue in ReviewQueue.values}


def neighbour(questions: QuerySet[Question], after: int, *, backwards: bool = False) -> int | None:
    """The id of the next question, starting over at the end so that none is passed by for good."""
    ids = questions.order_by("-pk" if backwards else "pk").values_list("pk", flat=True)
    return (ids.filter(pk__lt=after) if backwards else ids.filter(pk__gt=after)).first() or ids.first()
