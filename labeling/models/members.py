from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from labeling.models.studies import Study

__all__ = ["Event", "Member", "Role"]


class Role(models.TextChoices):
    """In rising order: each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    MANAGER = "manager"


class MemberQuerySet(models.QuerySet["Member"]):
    def present(self) -> "MemberQuerySet":
        """Members with an account who have not been removed."""
        return self.filter(user__isnull=False).exclude(state=Member.State.REMOVED)

    def labelling(self) -> "MemberQuerySet":
        return self.filter(user__isnull=False, state=Member.State.ACTIVE, set_aside=False)


class Member(models.Model):
    """Someone who votes in a study: a person with an account, or an annotator named in an imported file."""

    class State(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        REMOVED = "removed"

    class Pass(models.TextChoices):
        BOTH = "both", "Tweets and targets"
        TWEETS = "tweets", "Tweets only"
        TARGETS = "targets", "Targets only"

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="memberships")
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=10, choices=Role, default=Role.ANNOTATOR)
    state = models.CharField(max_length=8, choices=State, default=State.ACTIVE)
    set_aside = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    current_pass = models.CharField(max_length=8, choices=Pass, default=Pass.BOTH)
    # No slot that came free before this moment is one that they can take.
    caught_up_to = models.DateTimeField(null=True)
    # They hold the model's opinion on every tweet up to this id.
    unblinded_through = models.PositiveBigIntegerField(default=0)
    joined_at = models.DateTimeField(default=timezone.now)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "user"], name="one_member_per_account"),
            models.UniqueConstraint(fields=["study", "name"], condition=Q(user=None), name="one_identity_per_name"),
        ]

    def __str__(self) -> str:
        if self.user_id:
            return self.name
        return f"{self.name} ({'simulated' if self.simulated else 'imported'})"

    def may_act_as(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_manager(self) -> bool:
        return self.may_act_as(Role.MANAGER)

    @property
    def is_reviewer(self) -> bool:
        return self.may_act_as(Role.REVIEWER)

    @property
    def is_labelling(self) -> bool:
        return self.state == Member.State.ACTIVE and not self.set_aside


class Event(models.Model):
    """One line in a study's log of who did what."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="events")
    actor = models.CharField(max_length=150)
    subject = models.CharField(max_length=20)
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    @classmethod
    def record(cls, study: Study, by: Member | None, subject: str, text: str) -> None:
        cls.objects.create(study=study, actor=by.name if by else "command line", subject=subject, text=text)
