from django.db import models
from django.db.models import Q
from django.utils import timezone

from labeling.models.members import Member
from labeling.models.questions import Question
from labeling.models.studies import Study
from labeling.models.tweets import Route, Tweet

__all__ = ["Abstention", "Card", "Lineup", "Slot"]


class Slot(models.Model):
    """One wanted vote on a started question."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="slots", db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="slots", db_index=False)
    number = models.PositiveSmallIntegerField()
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="slots", db_index=False)
    # Past: anyone may take it. Future: leased until then. None: filled by the member's vote.
    free_from = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "number"], name="one_slot_per_number"),
            models.UniqueConstraint(fields=["question", "member"], name="one_slot_per_member"),
        ]
        indexes = [models.Index(fields=["study", "free_from"], condition=Q(free_from__isnull=False), name="open_slots")]


class Card(models.Model):
    class Kind(models.TextChoices):
        REGULAR = "regular"
        PRACTICE = "practice"
        CHECK = "check"

    class State(models.TextChoices):
        OPEN = "open"
        ANSWERED = "answered"
        SKIPPED = "skipped"
        # Its slots went to others or are no longer wanted. A late answer is still taken.
        LAPSED = "lapsed"

    member = models.ForeignKey(Member, models.CASCADE, related_name="cards", db_index=False)
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="cards")
    question_ids = models.JSONField()
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.REGULAR)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    note = models.TextField(blank=True)
    leased_until = models.DateTimeField()
    dealt_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["member", "state", "id"], name="cards_by_state")]


class Abstention(models.Model):
    """Why a question is not served to a member who has no vote on it."""

    class Reason(models.TextChoices):
        SKIPPED = "skipped"
        # They were shown others' votes or a model's opinion, which also locks their own vote.
        REVEALED = "revealed"

    question = models.ForeignKey(Question, models.CASCADE, related_name="abstentions", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="abstentions")
    reason = models.CharField(max_length=8, choices=Reason)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "member", "reason"], name="one_abstention")]


class Lineup(models.Model):
    """A tweet that a manager or a run has put next in line. Each route is served in the order of its ids."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="lineup", db_index=False)
    tweet = models.OneToOneField(Tweet, models.CASCADE, related_name="lineup")
    route = models.CharField(max_length=10, choices=Route)
    run = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["study", "route", "id"], name="next_in_line")]
