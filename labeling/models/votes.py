from django.db import models
from django.db.models import Q
from django.utils import timezone

from labeling.models.imports import Import
from labeling.models.members import Member
from labeling.models.questions import Question
from labeling.models.studies import Label, Study
from labeling.models.tweets import Route

__all__ = ["Decision", "PastVote", "Vote"]


class VoteQuerySet(models.QuerySet["Vote"]):
    def visible(self) -> "VoteQuerySet":
        return self.exclude(source__in=Import.objects.unfinished())

    def counted(self) -> "VoteQuerySet":
        """The votes that alpha, gold and training may use."""
        return self.visible().filter(kind=Vote.Kind.COUNTED, member__set_aside=False)


class Vote(models.Model):
    class Kind(models.TextChoices):
        COUNTED = "counted"
        SURPLUS = "surplus"
        PRACTICE = "practice"
        CHECK = "check"
        WITHDRAWN = "withdrawn"

    study = models.ForeignKey(Study, models.CASCADE, related_name="votes")
    question = models.ForeignKey(Question, models.RESTRICT, related_name="votes", db_index=False)
    member = models.ForeignKey(Member, models.RESTRICT, related_name="votes", db_index=False)
    # None is "not this entity".
    label = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="votes", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, db_default=Kind.COUNTED)
    route = models.CharField(max_length=10, choices=Route)
    run = models.PositiveIntegerField(null=True)
    guidelines_version = models.PositiveIntegerField(null=True)
    note = models.TextField(db_default="")
    seconds = models.FloatField(null=True)
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="votes")
    # When it got its present label. Ids give the order in which a question's votes first came.
    cast_at = models.DateTimeField(default=timezone.now)

    objects = VoteQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "member"], name="one_vote_per_member")]
        indexes = [models.Index(fields=["member", "kind"], name="votes_by_member")]


class PastVote(models.Model):
    """A label that a vote once had."""

    vote = models.ForeignKey(Vote, models.CASCADE, related_name="history")
    label = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="+")
    guidelines_version = models.PositiveIntegerField(null=True)
    cast_at = models.DateTimeField()


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> "DecisionQuerySet":
        return self.filter(undone_at=None).exclude(source__in=Import.objects.unfinished())


class Decision(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="decisions")
    question = models.ForeignKey(Question, models.RESTRICT, related_name="decisions")
    # None is "not this entity".
    label = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="decisions", db_index=False)
    member = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="decisions")
    reason = models.TextField(db_default="")
    is_example = models.BooleanField(db_default=False)
    # Given back to the question when the decision is undone.
    cleared_flag = models.CharField(max_length=8, choices=Question.Flag, db_default="")
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="decisions")
    decided_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    objects = DecisionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question"], condition=Q(undone_at=None), name="one_standing_decision")
        ]
        indexes = [models.Index(fields=["study"], condition=Q(is_example=True), name="guideline_examples")]
