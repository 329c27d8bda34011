"""Practice cards and hidden checks: tweets whose right answer is known from a decision."""

import random

from django.db.models import Exists, OuterRef

from labeling.models import Abstention, Card, Decision, Member, Question, Slot, Vote


def quality_card_due(member: Member) -> Card.Kind | None:
    study = member.study
    if study.practice_cards and not _has_practised(member):
        return Card.Kind.PRACTICE
    return Card.Kind.CHECK if random.randrange(100) < study.check_percent else None


def _has_practised(member: Member) -> bool:
    practised = member.cards.filter(kind=Card.Kind.PRACTICE).exclude(state=Card.State.LAPSED).order_by("pk")
    return practised[member.study.practice_cards - 1 :].exists()


def decided_questions(member: Member, tweets_in_hand: list[int]) -> list[Question]:
    """The decided questions of one tweet that the member has not met, or none."""
    study = member.study
    theirs = {"question": OuterRef("question"), "member": member}
    decisions = Decision.objects.standing().filter(
        ~Exists(Vote.objects.filter(**theirs)),
        ~Exists(Abstention.objects.filter(**theirs)),
        ~Exists(Slot.objects.filter(question=OuterRef("question"), free_from__isnull=False)),
        study=study,
        is_example=False,
        question__state=Question.State.DECIDED,
        question__tweet__gt=member.unblinded_through,
    )
    if not study.asks_tweets or member.current_pass == Member.Pass.TARGETS:
        decisions = decisions.filter(question__entity__isnull=False)
    if not study.asks_targets or member.current_pass == Member.Pass.TWEETS:
        decisions = decisions.filter(question__entity=None)
    tweet_id = (
        decisions.exclude(question__tweet__in=tweets_in_hand)
        .order_by("pk")
        .values_list("question__tweet", flat=True)
        .first()
    )
    if tweet_id is None:
        return []
    return [decision.question for decision in decisions.filter(question__tweet=tweet_id).select_related("question")]
