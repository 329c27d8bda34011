"""Keep each question's state and open slots in line with its votes.

Whatever changes a vote, a decision, an exclusion or the team calls `settle` afterwards.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils import timezone

from labeling.jobs.kinds import Progress
from labeling.models import Abstention, Decision, Question, Route, Slot, Study, Vote
from labeling.queue.standing import is_dismissed, missing_on_demand

State = Question.State

CHUNK = 500


@dataclass
class _Facts:
    id: int
    entity_id: int | None
    route: str
    on_demand: bool
    closed: bool
    excluded: bool
    in_sample: bool
    stored: tuple[str, bool]
    decided: bool = False
    labels: list[int | None] = field(default_factory=list)
    imported_votes: int = 0
    barred: set[int] = field(default_factory=set)
    open_slots: list[int] = field(default_factory=list)
    last_slot_number: int = 0


def settle(study: Study, question_ids: Collection[int]) -> None:
    """Settle a few hundred questions at most, inside `study.locked()`."""
    team = set(study.members.labelling().values_list("pk", flat=True))
    changed: dict[tuple[str, bool], list[int]] = defaultdict(list)
    new_slots: list[Slot] = []
    spare_slots: list[int] = []
    for question in _gather(question_ids):
        missing = _missing_votes(study, question)
        wanted = missing if _is_being_asked(study, question) else 0
        complete = question.closed or question.imported_votes > 0 or missing == 0
        standing = (_state(question, complete, stuck=wanted > 0 and team <= question.barred), complete)
        if standing != question.stored:
            changed[standing].append(question.id)
        spare_slots += question.open_slots[wanted:]
        new_slots += _more_slots(study, question, wanted - len(question.open_slots))

    for (state, complete), ids in changed.items():
        Question.objects.filter(pk__in=ids).update(state=state, complete=complete)
    Slot.objects.bulk_create(new_slots)
    if spare_slots:
        Slot.objects.filter(pk__in=spare_slots).delete()


def settle_all(study: Study, questions: QuerySet[Question], progress: Progress | None = None) -> None:
    """Settle any number of questions, in transactions short enough for people to keep labelling."""
    ids = list(questions.values_list("pk", flat=True))
    for start in range(0, len(ids), CHUNK):
        with study.locked():
            settle(study, ids[start : start + CHUNK])
        if progress:
            progress("Updating questions", start, len(ids))
    study.touch()


def _missing_votes(study: Study, question: _Facts) -> int:
    cast_here = len(question.labels) - question.imported_votes
    if question.on_demand and not question.in_sample:
        return missing_on_demand(question.labels, study.max_votes)
    return max(0, study.overlap - cast_here)


def _is_being_asked(study: Study, question: _Facts) -> bool:
    level_is_asked = study.asks_targets if question.entity_id else study.asks_tweets
    return level_is_asked and question.route not in ("", Route.IMPORTED) and not (question.closed or question.excluded)


def _state(question: _Facts, complete: bool, stuck: bool) -> str:
    if question.excluded:
        return State.EXCLUDED
    if question.decided:
        return State.DECIDED
    if not complete:
        return State.STUCK if stuck else State.OPEN if question.route else State.WAITING
    if not question.labels:
        return State.CLOSED
    if is_dismissed(question.labels):
        return State.DISMISSED
    return State.AGREED if len(set(question.labels)) == 1 else State.DISPUTED


def _more_slots(study: Study, question: _Facts, count: int) -> list[Slot]:
    numbers = range(question.last_slot_number + 1, question.last_slot_number + 1 + count)
    return [Slot(study=study, question_id=question.id, number=number, free_from=timezone.now()) for number in numbers]


def _gather(ids: Collection[int]) -> Iterable[_Facts]:
    rows = Question.objects.filter(pk__in=ids).values_list(
        *("pk", "entity_id", "route", "on_demand", "closed", "state", "complete", "tweet__in_sample"),
        *("excluded", "tweet__excluded", "entity__excluded"),
    )
    facts = {
        pk: _Facts(pk, entity_id, route, on_demand, closed, any(exclusions), in_sample, (state, complete))
        for pk, entity_id, route, on_demand, closed, state, complete, in_sample, *exclusions in rows
    }
    votes = Vote.objects.visible().filter(question__in=ids)
    for pk, member, label, kind, route, set_aside in votes.values_list(
        "question", "member", "label", "kind", "route", "member__set_aside"
    ):
        facts[pk].barred.add(member)
        if kind == Vote.Kind.COUNTED and not set_aside:
            facts[pk].labels.append(label)
            facts[pk].imported_votes += route == Route.IMPORTED
    for pk, member in Abstention.objects.filter(question__in=ids).values_list("question", "member"):
        facts[pk].barred.add(member)
    for pk in Decision.objects.standing().filter(question__in=ids).values_list("question", flat=True):
        facts[pk].decided = True
    # Leased slots come first, so that they are the last to be taken away.
    slots = Slot.objects.filter(question__in=ids).order_by("-free_from")
    for pk, slot, number, free_from in slots.values_list("question", "pk", "number", "free_from"):
        facts[pk].last_slot_number = max(facts[pk].last_slot_number, number)
        if free_from:
            facts[pk].open_slots.append(slot)
    return facts.values()
