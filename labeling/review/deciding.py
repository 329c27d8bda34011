"""What a reviewer can do to a question. None of it changes a vote, and all of it is logged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.utils import timezone

from labeling.errors import Conflict, Forbidden, Refusal
from labeling.models import Decision, Event, Member, Question
from labeling.queue.blindness import reveal
from labeling.queue.settling import settle
from labeling.review.flags import send_to_review
from labeling.studies.scheme import Scheme

MAX_REASON = 2000


def standing_decision(question: Question) -> Decision | None:
    return Decision.objects.standing().filter(question=question).first()


def decide(member: Member, question: Question, label: str, reason: str = "", replaces: int | None = None) -> None:
    """`replaces` is the decision that the reviewer saw, or 0 for none, so that a colleague's is not lost unseen."""
    chosen = Scheme(member.study).require(label, for_target=question.entity_id is not None)
    if chosen and chosen.retired:
        raise Refusal(f'The label "{chosen}" is no longer in use. Choose another.')
    with member.study.locked():
        old, now = standing_decision(question), timezone.now()
        if old and (old.member, old.label, old.reason) == (member, chosen, reason):
            _clear_flag(question)
            return
        if old and replaces not in (None, old.pk):
            raise Conflict(f"{old.member or 'An import'} decided this question a moment ago. Look at it again first.")
        if old is None and question.decisions.filter(undone_at=None).exists():
            raise Conflict("An import that is still running decides this question. Try again when it has finished.")
        with _change(member, question, "Changed the decision on" if old else "Decided"):
            question.decisions.filter(undone_at=None).update(undone_at=now)
            question.decisions.create(
                study=member.study,
                label=chosen,
                member=member,
                reason=reason,
                decided_at=now,
                cleared_flag=Question.objects.values_list("flag", flat=True).get(pk=question.pk),
                is_example=bool(old and old.is_example),
            )
            _clear_flag(question)
            reveal(member, [question.pk])


def undo(member: Member, question: Question) -> None:
    """Take the decision back, and restore the one that it replaced and the flag that it cleared."""
    with _change(member, question, "Undid the decision on"):
        decision = _required_decision(question)
        if decision.member_id is None:
            raise Refusal("This label came with an import, so there is nothing to go back to. Decide another instead.")
        question.decisions.filter(pk=decision.pk).update(undone_at=timezone.now())
        question.decisions.filter(undone_at=decision.decided_at).update(undone_at=None)
        Question.objects.filter(pk=question.pk, flag="").update(flag=decision.cleared_flag)


def make_example(member: Member, question: Question) -> None:
    """Show it in the guidelines. It is then no longer served, since everyone can read its answer."""
    with _change(member, question, "Made a guideline example of"):
        question.decisions.filter(pk=_required_decision(question).pk).update(is_example=True)


def drop_example(member: Member, question: Question) -> None:
    with _change(member, question, "Took out of the guidelines"):
        question.decisions.filter(pk=_required_decision(question).pk).update(is_example=False)


def flag(member: Member, question: Question) -> None:
    if send_to_review(member.study, [question.pk]):
        _log(member, question, "Flagged")


def dismiss(member: Member, question: Question) -> None:
    """The flag needs no decision."""
    with member.study.locked():
        if _clear_flag(question):
            _log(member, question, "Dismissed the flag on")


def close(member: Member, question: Question) -> None:
    """Stop asking. The votes so far are then all its votes, and can give gold."""
    _set_closed(member, question, True)


def reopen(member: Member, question: Question) -> None:
    _set_closed(member, question, False)


def show_votes(member: Member, question: Question) -> None:
    reveal(member, [question.pk])


ACTIONS: dict[str, Callable[[Member, Question], None]] = {
    action.__name__.replace("_", "-"): action
    for action in (undo, make_example, drop_example, flag, dismiss, close, reopen, show_votes)
}


def _set_closed(member: Member, question: Question, closed: bool) -> None:
    if not member.is_manager:
        raise Forbidden("Only a manager can close or reopen a question.")
    if question.closed != closed:
        with _change(member, question, "Closed" if closed else "Reopened"):
            Question.objects.filter(pk=question.pk).update(closed=closed)


def _required_decision(question: Question) -> Decision:
    if decision := standing_decision(question):
        return decision
    raise Conflict("This question has no decision.")


def _clear_flag(question: Question) -> bool:
    return bool(Question.objects.filter(pk=question.pk).exclude(flag="").update(flag=""))


@contextmanager
def _change(member: Member, question: Question, verb: str) -> Iterator[None]:
    with member.study.locked():
        yield
        settle(member.study, [question.pk])
        _log(member, question, verb)
        member.study.touch()


def _log(member: Member, question: Question, verb: str) -> None:
    """The log names no label, since whoever reads it may still have to answer the question."""
    target = f'the target "{question.entity}" in ' if question.entity else ""
    Event.record(member.study, member, "decisions", f"{verb} {target}tweet {question.tweet.external_id}.")
