"""Feedback on a practice card."""

from typing import Any

from labeling.annotate.cards import name_of
from labeling.models import Card, Decision, Member
from labeling.queue.blindness import reveal


def feedback_on(member: Member, card: Card) -> list[dict[str, Any]]:
    """The decided labels beside the member's own, which are locked from now on."""
    reveal(member, card.question_ids)
    given = {vote.question_id: name_of(vote.label) for vote in member.votes.filter(question__in=card.question_ids)}
    decisions = Decision.objects.standing().filter(question__in=card.question_ids).order_by("question")
    return [
        {
            "entity": decision.question.entity and decision.question.entity.name,
            "yours": given.get(decision.question_id),
            "decided": name_of(decision.label),
            "reason": decision.reason,
        }
        for decision in decisions.select_related("label", "question__entity")
    ]
