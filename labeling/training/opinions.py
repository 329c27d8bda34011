"""The two lists of single tweets that come from a run: those it is unsure of, and gold that it doubts."""

from collections.abc import Collection
from dataclasses import dataclass

from labeling.gold.lookup import gold_of
from labeling.gold.rules import Rule
from labeling.models import Decision, Event, Label, Member, Question, Route, Run, Study, Tweet
from labeling.queue.blindness import reveal
from labeling.review.flags import send_to_review
from labeling.training.runs import labels_of

LEAST_SURE = 8


@dataclass(frozen=True)
class Doubt:
    question: Question
    gold: Label
    predicted: Label
    confidence: float


def least_sure(study: Study) -> list[Tweet]:
    """The front of the uncertain route. No guess comes with them, so whoever sees them may still label them."""
    lineup = study.lineup.filter(route=Route.UNCERTAIN, tweet__excluded=False).select_related("tweet")
    return [place.tweet for place in lineup.order_by("pk")[:LEAST_SURE]]


def doubts_in(run: Run) -> list[Doubt]:
    """Those whose majority or imported label still differs from the model's, and that no reviewer has decided."""
    stored = {doubt["question"]: doubt for workings in run.workings.values() for doubt in workings["doubts"]}
    reviewed = Decision.objects.standing().filter(question__in=stored, source=None, member__isnull=False)
    questions = Question.objects.filter(pk__in=stored).exclude(pk__in=reviewed.values("question"))
    gold, labels, columns = gold_of(questions, Rule.MAJORITY), run.study.labels.in_bulk(), labels_of(run)
    doubts = []
    for question in questions.select_related("tweet", "entity"):
        label = labels.get(gold[question.pk].label) if question.pk in gold else None
        predicted = columns[stored[question.pk]["label"]]
        if label and label != predicted:
            doubts.append(Doubt(question, label, predicted, stored[question.pk]["confidence"]))
    return sorted(doubts, key=lambda doubt: (-doubt.confidence, doubt.question.pk))


def show_doubts(member: Member, run: Run) -> list[Doubt]:
    doubts = doubts_in(run)
    reveal(member, [doubt.question.pk for doubt in doubts])
    return doubts


def send_doubts(member: Member, run: Run, question_ids: Collection[int]) -> int:
    """Returns how many were newly sent. Only a reviewer changes a label."""
    doubted = [doubt.question.pk for doubt in doubts_in(run) if doubt.question.pk in question_ids]
    if sent := send_to_review(member.study, doubted, Question.Flag.DOUBTED):
        Event.record(member.study, member, "decisions", f"Sent {sent:,} of the labels that the model doubts to review.")
    return sent
