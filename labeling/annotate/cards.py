"""A card as the screen and the API see it. It holds no other vote, no model opinion, and no sign of a hidden check."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from labeling.models import NOT_THIS_ENTITY, Card, Label, Member, Question, Vote
from labeling.models.prepared import prepared
from labeling.queue.blindness import locked_questions


def finished_cards(member: Member) -> QuerySet[Card]:
    finished = [Card.State.ANSWERED, Card.State.SKIPPED]
    return Card.objects.filter(member=member, state__in=finished).select_related("tweet")


def questions_on(cards: Sequence[Card]) -> dict[int, Question]:
    """By the id that the cards know. A target whose entity was merged stands for the one that it became."""
    ids = [pk for card in cards for pk in card.question_ids]
    return {question.pk: _after_merges(question) for question in _questions(ids)}


@prepared
def _questions(ids: list[int]) -> QuerySet[Question]:
    return Question.objects.filter(pk__in=ids).select_related("entity")


def _after_merges(question: Question) -> Question:
    while question.merged_into:
        question = question.merged_into
    return question


def subjects_of(questions: Iterable[Question]) -> list[str | None]:
    """None for the tweet itself, then each target's entity in reading order."""
    in_order = sorted(questions, key=lambda question: (question.entity_id is not None, question.spans))
    return [question.entity.name if question.entity else None for question in in_order]


def name_of(label: Label | None) -> str:
    return label.name if label else NOT_THIS_ENTITY


def present(cards: Sequence[Card]) -> list[dict[str, Any]]:
    questions = questions_on(cards)
    return [_present(card, {pk: questions[pk] for pk in card.question_ids if pk in questions}) for card in cards]


def _present(card: Card, questions: dict[int, Question]) -> dict[str, Any]:
    targets = [
        {"id": pk, "entity": question.entity.name, "spans": question.spans}
        for pk, question in questions.items()
        if question.entity
    ]
    return {
        "card": card.pk,
        "tweet": {"id": card.tweet.external_id, "text": card.tweet.text},
        "ask_tweet": len(targets) < len(questions),
        "targets": sorted(targets, key=lambda target: target["spans"] or [[len(card.tweet.text)]]),
        **({"practice": True} if card.kind == Card.Kind.PRACTICE else {}),
    }


def present_with_answers(member: Member, cards: Sequence[Card]) -> list[dict[str, Any]]:
    """Cards that the member has met before, with their own answers."""
    questions = questions_on(cards)
    votes = member.votes.filter(question__in=questions.values()).exclude(kind=Vote.Kind.WITHDRAWN)
    own = {vote.question_id: vote for vote in votes.select_related("label")}
    locked = locked_questions(member, questions.values())
    presented = []
    for card in cards:
        on_card = {pk: questions[pk] for pk in card.question_ids if pk in questions}
        answered = {pk: own[question.pk] for pk, question in on_card.items() if question.pk in own}
        labels = {pk if on_card[pk].entity_id else None: name_of(vote.label) for pk, vote in answered.items()}
        answer = {
            "label": labels.pop(None, None),
            "targets": labels,
            "note": card.note,
            "skip": card.state == Card.State.SKIPPED,
        }
        presented.append(
            _present(card, on_card)
            | {
                "answer": answer,
                "locked": any(question.pk in locked for question in on_card.values()),
                "surplus": subjects_of(on_card[pk] for pk, vote in answered.items() if vote.kind == Vote.Kind.SURPLUS),
            }
        )
    return presented
