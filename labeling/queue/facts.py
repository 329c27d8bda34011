"""Read all that a question's standing depends on."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from labeling.models import Abstention, Decision, Member, Question, Route, Slot, Vote
from labeling.models.prepared import prepared


class SurplusVote(NamedTuple):
    id: int
    member: int
    label: int | None


@dataclass
class Facts:
    id: int
    tweet_id: int
    entity_id: int | None
    route: str
    on_demand: bool
    closed: bool
    in_sample: bool
    # None without a decision.
    is_example: bool | None
    state: str
    complete: bool
    excluded: bool
    labels: list[int | None] = field(default_factory=list)
    imported_votes: int = 0
    surplus: list[SurplusVote] = field(default_factory=list)
    # The members who have voted, skipped or seen too much.
    barred: set[int] = field(default_factory=set)
    # Leased ones first, so that they are the last to be taken away.
    open_slots: list[int] = field(default_factory=list)
    leased_slots: int = 0
    last_slot_number: int = 0


def facts_about(question_ids: Collection[int]) -> Iterable[Facts]:
    facts = {row[0]: Facts(*row[:-3], excluded=any(row[-3:])) for row in _questions(question_ids)}  # type: ignore[misc]
    for pk, vote, member, label, kind, route, set_aside in _votes(question_ids):
        facts[pk].barred.add(member)
        if kind == Vote.Kind.COUNTED and not set_aside:
            facts[pk].labels.append(label)
            facts[pk].imported_votes += route == Route.IMPORTED
        elif kind == Vote.Kind.SURPLUS:
            facts[pk].surplus.append(SurplusVote(vote, member, label))
    for pk, member in _abstentions(question_ids):
        facts[pk].barred.add(member)
    now = timezone.now()
    for pk, slot, number, free_from in _slots(question_ids):
        facts[pk].last_slot_number = max(facts[pk].last_slot_number, number)
        if free_from:
            facts[pk].open_slots.append(slot)
            facts[pk].leased_slots += free_from > now
    return facts.values()


@prepared
def team_of(study: int) -> QuerySet[Member, tuple[int, int]]:
    return Member.objects.labelling().filter(study=study).values_list("pk", "unblinded_through")


@prepared
def _questions(ids: Collection[int]) -> QuerySet[Question, Any]:
    is_example = Subquery(Decision.objects.standing().filter(question=OuterRef("pk")).values("is_example"))
    # Slots open in this order, and are served in it.
    questions = Question.objects.filter(pk__in=ids).order_by("pk")
    return questions.values_list(
        *("pk", "tweet_id", "entity_id", "route", "on_demand", "closed", "tweet__in_sample", is_example),
        *("state", "complete", "excluded", "tweet__excluded", "entity__excluded"),
    )


@prepared
def _votes(ids: Collection[int]) -> QuerySet[Vote, Any]:
    votes = Vote.objects.visible().filter(question__in=ids)
    return votes.values_list("question", "pk", "member", "label", "kind", "route", "member__set_aside")


@prepared
def _abstentions(ids: Collection[int]) -> QuerySet[Abstention, Any]:
    return Abstention.objects.filter(question__in=ids).values_list("question", "member")


@prepared
def _slots(ids: Collection[int]) -> QuerySet[Slot, Any]:
    slots = Slot.objects.filter(question__in=ids).order_by("-free_from")
    return slots.values_list("question", "pk", "number", "free_from")
