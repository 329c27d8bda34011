import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Self

from django.db import connection, models, transaction
from django.db.models import F
from django.utils import timezone

from labeling.models.prepared import Update, prepared_update
from labeling.reading.labels import NOT_THIS_ENTITY
from learning.routes import RANDOM_PERCENT, RANDOM_START

__all__ = ["NOT_THIS_ENTITY", "Guidelines", "Label", "Polarity", "Snapshot", "Study"]


def new_seed() -> int:
    return secrets.randbelow(2**31)


class Study(models.Model):
    slug = models.SlugField(max_length=80, unique=True)
    name = models.CharField(max_length=120)
    language = models.CharField(max_length=12, default="en")
    asks_tweets = models.BooleanField(default=True)
    asks_targets = models.BooleanField(default=True)
    ordered_labels = models.BooleanField(default=False)
    overlap = models.PositiveSmallIntegerField(default=3)
    votes_on_demand = models.BooleanField(default=False)
    max_votes = models.PositiveSmallIntegerField(default=9)
    random_start = models.PositiveIntegerField(default=RANDOM_START)
    random_percent = models.PositiveSmallIntegerField(default=RANDOM_PERCENT)
    practice_cards = models.PositiveSmallIntegerField(default=0)
    check_percent = models.PositiveSmallIntegerField(default=0)
    learner = models.CharField(max_length=40, default="default")
    # The recipe of the subset that is labelled (Tweet.drawn), or None for all tweets.
    draw = models.JSONField(null=True, blank=True)
    is_demo = models.BooleanField(default=False)
    seed = models.PositiveIntegerField(default=new_seed)
    served = models.PositiveIntegerField(default=0)
    # Rises with each change that a figure or a model could depend on.
    revision = models.PositiveBigIntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction in which nobody else writes to this study's queue or votes. Keep it short.

        One lock, always taken first, cannot deadlock. On SQLite the transaction itself is that lock.
        """
        with transaction.atomic():
            if connection.features.has_select_for_update:
                Study.objects.select_for_update(no_key=True).values_list("pk").get(pk=self.pk)
            yield

    def touch(self) -> None:
        """Mark the stored figures and the model as out of date."""
        _touch(self.pk, timezone.now())


@prepared_update
def _touch(study: int, now: datetime) -> Update:
    return Study.objects.filter(pk=study), {"revision": F("revision") + 1, "changed_at": now}


class Polarity(models.TextChoices):
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    POSITIVE = "positive"


class Label(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="labels")
    name = models.CharField(max_length=60)
    # So that an unsaved answer or an old file still finds a renamed label.
    former_names = models.JSONField(default=list)
    polarity = models.CharField(max_length=8, choices=Polarity, blank=True)
    position = models.PositiveSmallIntegerField()
    # No longer offered, but its votes still count.
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_label_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def tone(self) -> str:
        """The name of its colour in the style sheet."""
        return self.polarity or f"extra{self.position % 4}"


class Guidelines(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        get_latest_by = "version"
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_text_per_version")]


class Snapshot(models.Model):
    """Figures that are too slow to compute for each page, as of one revision of the study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="snapshots")
    name = models.CharField(max_length=40)
    revision = models.PositiveBigIntegerField()
    data = models.JSONField()
    computed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_snapshot_per_name")]

    @classmethod
    def store(cls, study: Study, name: str, revision: int, data: Any) -> Self:
        """Read `revision` before the votes, so that one cast meanwhile leaves the figures marked as old."""
        snapshot = cls(study=study, name=name, revision=revision, data=data)
        replaced = ["revision", "data", "computed_at"]
        cls.objects.bulk_create(
            [snapshot], update_conflicts=True, unique_fields=["study", "name"], update_fields=replaced
        )
        return snapshot
