"""The gold of questions in the database. Labels are Label ids here."""

from collections import defaultdict

from django.db.models import QuerySet

from labeling.gold.rules import Ballot, Rule, Verdict, judge
from labeling.models import Decision, Question, Vote


def gold_of(questions: QuerySet[Question], rule: Rule = Rule.UNANIMOUS) -> dict[int, Verdict]:
    """By question id, under one of the rules that count votes. Excluded questions are left out."""
    return {pk: judge(ballot, rule) for pk, ballot in ballots_of(questions).items()}


def ballots_of(questions: QuerySet[Question]) -> dict[int, Ballot]:
    questions = questions.exclude(state=Question.State.EXCLUDED)
    labels, annotators = defaultdict(list), defaultdict(list)
    votes = Vote.objects.counted().filter(question__in=questions)
    for pk, member, label in votes.values_list("question", "member", "label").iterator(5000):
        labels[pk].append(label)
        annotators[pk].append(member)
    decisions = dict(Decision.objects.standing().filter(question__in=questions).values_list("question", "label"))
    return {
        pk: Ballot(
            entity is not None,
            complete,
            tuple(labels.pop(pk, ())),
            tuple(annotators.pop(pk, ())),
            pk in decisions,
            decisions.get(pk),
        )
        for pk, entity, complete in questions.values_list("pk", "entity", "complete")
    }
