from django.db import models
from django.utils import timezone

from labeling.models.studies import Study

__all__ = ["Comparison"]


class Comparison(models.Model):
    """Several learners' scores on a study's labels as they were at one moment."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="comparisons")
    created_at = models.DateTimeField(default=timezone.now)
    # Names of the labels and of the test files, in the order of each result's scores.
    labels = models.JSONField()
    tests = models.JSONField()
    # The shares of the labels that the methods are given, rising.
    shares = models.JSONField()
    labelled = models.PositiveIntegerField()
    scored = models.PositiveIntegerField()
    # What is scored: "sample", "all" or "tests".
    basis = models.CharField(max_length=6)
    # Labelled tweets that were kept out of training because a test file has them too.
    withheld = models.PositiveIntegerField()
    # What every method is given. It is dropped once no method is pending.
    inputs = models.JSONField(null=True)

    pending = models.JSONField()
    # By method: a result for each share, or else why there is none.
    results = models.JSONField(default=dict)
    obstacles = models.JSONField(default=dict)
    used_encoder = models.BooleanField(default=False)
