"""Turn the answer to a card into votes. Call `record_answer` inside `study.locked()`."""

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


def record_answer(member: Member, card: Card, answer: Answer) -> bool:
    """Write the answer, or nothing if it is refused or is a repeat. Returns whether a vote was kept as surplus."""
    questions = questions_on([card])
    labels = {} if answer.skip else _labels_given(Scheme(member.study), card, questions, answer)
    ballot = _Ballot(member, card, answer, list(dict.fromkeys(questions.values())))
    changed = {question: label for question, label in labels.items() if ballot.would_change(question, label)}
    state = Card.State.SKIPPED if answer.skip else Card.State.ANSWERED
    if changed or (card.state, card.note) != (state, ballot.note):
        if answer.skip:
            ballot.abstain()
        else:
            ballot.cast(changed)
        ballot.close(state)
    return any(vote.kind == Vote.Kind.SURPLUS for vote in ballot.votes.values())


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
        vote = self.votes.get(question.pk)
        return vote is None or vote.kind == Vote.Kind.WITHDRAWN or vote.label_id != (label and label.pk)

    def cast(self, labels: dict[Question, Label | None]) -> None:
        self._check_unlocked(list(labels))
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
        self._check_unlocked([question for question in self.questions if question.pk in withdrawn])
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

    def _check_unlocked(self, questions: list[Question]) -> None:
        if questions and locked_questions(self.member, questions):
            raise Conflict("You have seen others' answers or the model's on this tweet, so yours are locked.")

    def _guidelines_version(self) -> int:
        """The version on the annotator's screen, which may be older than the one just published."""
        (latest,) = _latest_guidelines(self.member.study_id)
        return min(self.answer.guidelines or latest, latest)


@prepared
def _own_votes(member: int, question_ids: list[int]) -> QuerySet[Vote]:
    return Vote.objects.filter(question__in=question_ids, member=member)


@prepared
def _latest_guidelines(study: int) -> QuerySet[Guidelines, int]:
    return Guidelines.objects.filter(study=study).order_by("-version").values_list("version", flat=True)[:1]
