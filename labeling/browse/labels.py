"""The labels that browsing may show. Those of an unfinished question stay hidden until the member asks for them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Case, IntegerField, OuterRef, Q, Subquery, When

from labeling.models import Decision, Import, Label, Member, Question, Route, Vote
from labeling.queue.blindness import locked_questions, reveal

State = Question.State

# Nobody is being asked these. A decision does not stop a question that was asked from collecting its votes.
FINISHED = Q(complete=True) | Q(state=State.DECIDED, route__in=["", Route.IMPORTED])


def gold_label() -> Case:
    """A finished question's label id by the unanimous rule, which its state already records."""
    decision = Decision.objects.standing().filter(question=OuterRef("pk"))
    votes = Vote.objects.counted().filter(question=OuterRef("pk"))
    return Case(
        When(FINISHED & Q(state=State.DECIDED), then=Subquery(decision.values("label")[:1])),
        When(state=State.AGREED, then=Subquery(votes.values("label")[:1])),
        output_field=IntegerField(),
    )


def tweets_gold_label() -> Subquery:
    """The same for a target's tweet."""
    own_question = Question.objects.filter(tweet=OuterRef("tweet"), entity=None)
    return Subquery(own_question.annotate(gold=gold_label()).values("gold")[:1])


@dataclass
class Shown:
    """A question as one member may see it."""

    question: Question
    hidden: bool = True
    votes: list[Vote] = field(default_factory=list)
    decision: Decision | None = None

    @property
    def tally(self) -> list[tuple[Label | None, int]]:
        labels = [vote.label for vote in self.votes]
        return sorted(((label, labels.count(label)) for label in dict.fromkeys(labels)), key=lambda pair: -pair[1])


def show_questions(member: Member, ids: Sequence[int]) -> dict[int, Shown]:
    """Showing a finished question's labels locks the member's own vote on it."""
    rows = Question.objects.filter(pk__in=ids).annotate(finished=FINISHED).select_related("entity", "tweet")
    shown = {question.pk: Shown(question) for question in rows}
    open_to_them = {question.pk for question in rows if question.finished} | locked_questions(member, rows)
    for pk in open_to_them:
        shown[pk].hidden = False
    votes = Vote.objects.counted().filter(question__in=open_to_them).select_related("member", "label")
    for vote in votes.order_by("pk"):
        shown[vote.question_id].votes.append(vote)
    for decision in Decision.objects.standing().filter(question__in=open_to_them).select_related("member", "label"):
        shown[decision.question_id].decision = decision
    reveal(member, [pk for pk in open_to_them if shown[pk].votes or shown[pk].decision])
    return shown


def show_tweets(member: Member, tweet_ids: Sequence[int]) -> dict[int, list[Shown]]:
    """By tweet: its own question, then its targets as they come in the text."""
    questions = Question.objects.filter(tweet__in=tweet_ids, merged_into=None).exclude(
        source__in=Import.objects.unfinished()
    )
    by_tweet = defaultdict(list)
    shown = show_questions(member, list(questions.values_list("pk", flat=True))).values()
    for one in sorted(shown, key=lambda one: (one.question.entity_id is not None, one.question.spans)):
        by_tweet[one.question.tweet_id].append(one)
    return by_tweet
