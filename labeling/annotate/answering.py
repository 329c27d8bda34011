"""Turn the answer to a card into votes. Call `record_answer` inside `study.locked()`."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils import timezone

from labeling.annotate.cards import questions_on
from labeling.errors import Conflict, Refusal
from labeling.models import Abstention, Card, Guidelines, Label, Member, PastVote, Question, Slot, Vote
from labeling.models.prepared import prepared
from labeling.queue import slots
from labeling.queue.blindness import locked_questions
from labeling.queue.settling import settle
from labeling.studies.scheme import Scheme

SKIPPED = Abstention.Reason.SKIPPED


@dataclass(frozen=True)
class Answer:
    label: str | None = None
    targets: dict[str, str] = field(default_factory=dict)
    skip: bool = False
    # None leaves the card's note as it is.
    note: str | None = None
    seconds: float | None = None
    guidelines: int | None = None


@dataclass(frozen=True)
class Outcome:
    """The questions on which the answer does not count."""

    surplus: list[Question]
    locked: list[Question]


def record_answer(member: Member, card: Card, answer: Answer) -> Outcome:
    """Write the answer, or nothing if it is refused or is a repeat."""
    questions = questions_on([card])
    labels = {} if answer.skip else _labels_given(Scheme(member.study), card, questions, answer)
    ballot = _Ballot(member, card, answer, list(dict.fromkeys(questions.values())))
    differing = [question for question, label in labels.items() if ballot.would_change(question, label)]
    locked = ballot.left_out_as_locked(differing)
    changed = {question: labels[question] for question in differing if question not in locked}
    state = Card.State.SKIPPED if answer.skip else Card.State.ANSWERED
    if changed or (card.state, card.note) != (state, ballot.note):
        ballot.check_may_revise(changed)
        if answer.skip:
            ballot.abstain()
        else:
            ballot.cast(changed)
        ballot.close(state)
    return Outcome(ballot.surplus(), locked)


def _labels_given(
    scheme: Scheme, card: Card, questions: dict[int, Question], answer: Answer
) -> dict[Question, Label | None]:
    # Undoing an import can delete a target that was dealt. The card's other answers still count.
    dealt = {str(pk) for pk in card.question_ids if pk not in questions or questions[pk].entity_id}
    if strays := answer.targets.keys() - dealt:
        raise Refusal(f"Target {min(strays)} is not on this card.")
    labels = {}
    for pk, question in questions.items():
        name = answer.targets.get(str(pk)) if question.entity else answer.label
        if not name:
            missing = f'target {pk} ("{question.entity}")' if question.entity else "the tweet"
            raise Refusal(f"The label for {missing} is missing.")
        labels[question] = scheme.require(name, for_target=bool(question.entity))
    return labels


class _Ballot:
    """One member's votes on the questions of one card."""

    def __init__(self, member: Member, card: Card, answer: Answer, questions: list[Question]) -> None:
        self.member, self.card, self.answer, self.questions = member, card, answer, questions
        self.ids = [question.pk for question in questions]
        self.note = card.note if answer.note is None else answer.note
        self.votes = {vote.question_id: vote for vote in _own_votes(member.pk, self.ids)}

    def would_change(self, question: Question, label: Label | None) -> bool:
        return not self._has_answered(question) or self.votes[question.pk].label_id != (label and label.pk)

    def left_out_as_locked(self, questions: list[Question]) -> list[Question]:
        """A question that was locked before its first answer does not cost the card's other answers."""
        locked = self._locked(questions)
        is_all = len(locked) == len(self.questions)
        _refuse_as_locked([question for question in locked if is_all or self._has_answered(question)])
        return locked

    def check_may_revise(self, changed: Collection[Question]) -> None:
        """Someone who was paused while answering a card can still hand it in, but can do no more."""
        is_finished = self.card.state in (Card.State.ANSWERED, Card.State.SKIPPED)
        if not self.member.is_labelling and (is_finished or any(question.pk in self.votes for question in changed)):
            raise Conflict("A manager has paused your labelling in this study, so you cannot change an answer.")

    def surplus(self) -> list[Question]:
        ids = [pk for pk, vote in self.votes.items() if vote.kind == Vote.Kind.SURPLUS]
        if not ids:
            return []
        # Settling may have counted them since.
        still = {vote.question_id for vote in _own_votes(self.member.pk, ids) if vote.kind == Vote.Kind.SURPLUS}
        return [question for question in self.questions if question.pk in still]

    def cast(self, labels: dict[Question, Label | None]) -> None:
        version = self._guidelines_version()
        for question, label in labels.items():
            if label and label.retired:
                raise Refusal(f'The label "{label}" is no longer in use. Choose another.')
            vote = self.votes.get(question.pk) or self._new_vote(question)
            if vote.pk:
                PastVote.objects.create(
                    vote=vote, label_id=vote.label_id, guidelines_version=vote.guidelines_version, cast_at=vote.cast_at
                )
            if not vote.pk or vote.kind == Vote.Kind.WITHDRAWN:
                vote.kind = self._take_place(question)
            vote.label, vote.guidelines_version, vote.cast_at = label, version, timezone.now()
            vote.save()
            self.votes[question.pk] = vote
        if self.card.state != Card.State.OPEN:
            Abstention.objects.filter(question__in=self.ids, member=self.member, reason=SKIPPED).delete()

    def abstain(self) -> None:
        """Free the slots for someone else. Votes already given on this card are withdrawn, but kept."""
        withdrawn = list(self.votes) if self.card.state == Card.State.ANSWERED else []
        _refuse_as_locked(self._locked([question for question in self.questions if question.pk in withdrawn]))
        for pk in withdrawn:
            self.votes[pk].kind = Vote.Kind.WITHDRAWN
            self.votes[pk].save(update_fields=["kind"])
        slots.release(
            slots.held_by(self.member, self.ids) | Slot.objects.filter(member=self.member, question__in=withdrawn)
        )
        skips = (Abstention(question_id=pk, member=self.member, reason=SKIPPED) for pk in self.ids)
        Abstention.objects.bulk_create(skips, ignore_conflicts=True)

    def close(self, state: Card.State) -> None:
        study = self.member.study
        if self.note != self.card.note:
            Vote.objects.filter(question__in=self.ids, member=self.member).update(note=self.note)
            if self.note and self.card.kind == Card.Kind.REGULAR:
                Question.objects.filter(pk__in=self.ids, flag="").update(flag=Question.Flag.NOTED)
        self.card.state, self.card.note = state, self.note
        self.card.save(update_fields=["state", "note"])
        settle(study, self.ids)
        study.touch()

    def _new_vote(self, question: Question) -> Vote:
        seconds = self.answer.seconds
        if seconds is None:
            seconds = (timezone.now() - self.card.dealt_at).total_seconds()
        return Vote(
            study=self.member.study,
            question=question,
            member=self.member,
            route=question.route,
            run=question.run,
            note=self.note,
            seconds=seconds / len(self.questions),
        )

    def _take_place(self, question: Question) -> str:
        is_regular = self.card.kind == Card.Kind.REGULAR
        # A target that was added to a practice card or a check is a question like any other.
        may_count = self.member.is_labelling and (is_regular or question.state != Question.State.DECIDED)
        if may_count and slots.fill(self.member, question.pk):
            return Vote.Kind.COUNTED
        return Vote.Kind.SURPLUS if is_regular else Vote.Kind(self.card.kind)

    def _has_answered(self, question: Question) -> bool:
        return question.pk in self.votes and self.votes[question.pk].kind != Vote.Kind.WITHDRAWN

    def _locked(self, questions: list[Question]) -> list[Question]:
        ids = locked_questions(self.member, questions) if questions else set()
        return [question for question in questions if question.pk in ids]

    def _guidelines_version(self) -> int:
        """The version on the annotator's screen, which may be older than the one just published."""
        (latest,) = _latest_guidelines(self.member.study_id)
        return min(self.answer.guidelines or latest, latest)


def _refuse_as_locked(questions: list[Question]) -> None:
    if questions:
        subjects = ", ".join(f'"{question.entity}"' if question.entity else "the tweet" for question in questions)
        raise Conflict(
            f"Your answer on {subjects} is locked: it is an example in the guidelines, "
            "or you have seen others' answers or the model's."
        )


@prepared
def _own_votes(member: int, question_ids: list[int]) -> QuerySet[Vote]:
    return Vote.objects.filter(question__in=question_ids, member=member)


@prepared
def _latest_guidelines(study: int) -> QuerySet[Guidelines, int]:
    return Guidelines.objects.filter(study=study).order_by("-version").values_list("version", flat=True)[:1]
