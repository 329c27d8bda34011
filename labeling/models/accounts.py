import hashlib

from django.conf import settings
from django.db import models
from django.utils import timezone

from labeling.models.members import Member, Role
from labeling.models.studies import Study

__all__ = ["ApiToken", "FailedSignIn", "Link", "digest_of"]


def digest_of(secret: str) -> str:
    # The secrets are 256 random bits, so a fast hash gives nothing away.
    return hashlib.sha256(secret.encode()).hexdigest()


class LinkQuerySet(models.QuerySet["Link"]):
    def usable(self) -> "LinkQuerySet":
        return self.filter(spent=False, expires_at__gt=timezone.now())


class Link(models.Model):
    """A secret address that works once."""

    class Purpose(models.TextChoices):
        FIRST_ACCOUNT = "first-account"
        INVITATION = "invitation"
        RESET = "reset"

    purpose = models.CharField(max_length=16, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="links")
    role = models.CharField(max_length=10, choices=Role, blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    issued_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="links")
    expires_at = models.DateTimeField()
    spent = models.BooleanField(default=False)

    objects = LinkQuerySet.as_manager()


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class FailedSignIn(models.Model):
    username = models.CharField(max_length=150)
    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now, db_index=True)
