"""One question, as a reviewer may see it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.shortcuts import get_object_or_404

from labeling.models import Card, Decision, Member, Question, Run, Vote
from labeling.queue.blindness import locked_questions, reveal

State = Question.State


@dataclass(frozen=True)
class Case:
    question: Question
    # The member could still answer it, so its votes, notes and decisions are left out until they ask.
    hidden: bool = False
    votes: list[Vote] = field(default_factory=list)
    skips: list[Card] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    opinion: dict[str, Any] | None = None

    @property
    def decision(self) -> Decision | None:
        return next((decision for decision in self.decisions if decision.undone_at is None), None)


def question_or_404(member: Member, pk: int) -> Question:
    return get_object_or_404(Question.objects.included(member.study).select_related("tweet", "entity"), pk=pk)


def show_states(member: Member, questions: Iterable[Question]) -> None:
    """Whether the votes agree tells someone who cast one of them what the others said, and so locks theirs."""
    telling = [question for question in questions if question.state in (State.AGREED, State.DISPUTED, State.DISMISSED)]
    reveal(member, list(member.votes.filter(question__in=telling).values_list("question", flat=True)))


def open_case(member: Member, question: Question) -> Case:
    """Seeing the votes locks the member's own, on this question alone."""
    show_states(member, [question])
    if _collects_votes(question) and not locked_questions(member, [question]):
        return Case(question, hidden=True)
    reveal(member, [question.pk])
    votes = Vote.objects.visible().filter(question=question, kind__in=[Vote.Kind.COUNTED, Vote.Kind.SURPLUS])
    skips = question.tweet.cards.filter(state=Card.State.SKIPPED, kind=Card.Kind.REGULAR).select_related("member")
    return Case(
        question,
        votes=list(votes.select_related("member", "label").order_by("pk")),
        skips=[card for card in skips.order_by("pk") if question.pk in card.question_ids],
        decisions=list(question.decisions.select_related("member", "label").order_by("-pk")),
        opinion=_model_opinion(question) if question.flag == Question.Flag.DOUBTED else None,
    )


def _model_opinion(question: Question) -> dict[str, Any] | None:
    """Only where it is the reason for the review. Elsewhere it would sway gold towards the model."""
    run = Run.objects.filter(study=question.study_id, error="").order_by("number").last()
    opinion = run.opinion_on(question.pk) if run else None
    return {"label": opinion[0], "probability": opinion[1]} if opinion else None


def counts(vote: Vote) -> bool:
    return vote.kind == Vote.Kind.COUNTED and not vote.member.set_aside


def _collects_votes(question: Question) -> bool:
    if question.state in (State.WAITING, State.OPEN):
        return True
    return question.state != State.STUCK and question.slots.filter(free_from__isnull=False).exists()
