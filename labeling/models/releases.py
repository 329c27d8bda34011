from django.db import models
from django.utils import timezone

from labeling.models.studies import Study

__all__ = ["Release"]


class ReleaseQuerySet(models.QuerySet["Release"]):
    def kept(self) -> "ReleaseQuerySet":
        return self.filter(deleted=False)


class Release(models.Model):
    """A frozen, numbered export. A deleted one keeps its row, so that no number is ever used twice."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="releases", db_index=False)
    number = models.PositiveIntegerField()
    rule = models.CharField(max_length=12)
    ids_only = models.BooleanField()
    names = models.BooleanField()
    # The zip's name in the file storage, and the SHA-256 of its list of checksums.
    file = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    fingerprint = models.CharField(max_length=64)
    # Its release.json.
    figures = models.JSONField()
    # It holds the study's votes and decisions up to these ids, and their tweets.
    last_vote = models.PositiveBigIntegerField()
    last_decision = models.PositiveBigIntegerField()
    # How many of its texts have been erased from the study since.
    erased_texts = models.PositiveIntegerField(default=0)
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_release_per_number")]
