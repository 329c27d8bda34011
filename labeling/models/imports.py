from django.db import models
from django.utils import timezone

from labeling.models.members import Member
from labeling.models.studies import Study, new_seed

__all__ = ["Import"]


class ImportQuerySet(models.QuerySet["Import"]):
    def finished(self) -> "ImportQuerySet":
        return self.filter(state=Import.State.DONE)

    def unfinished(self) -> "ImportQuerySet":
        """The imports whose rows nobody may see yet."""
        return self.exclude(state=Import.State.DONE)


class Import(models.Model):
    class State(models.TextChoices):
        PREVIEW = "preview"
        LOADING = "loading"
        DONE = "done"
        FAILED = "failed"

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    state = models.CharField(max_length=8, choices=State, default=State.PREVIEW)
    created_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    # The random route: its seed, how many tweets it can reach, how many it has, and its place in Tweet.position.
    seed = models.PositiveIntegerField(default=new_seed)
    size = models.PositiveIntegerField(default=0)
    sampled = models.PositiveIntegerField(default=0)
    reached = models.FloatField(default=0)

    objects = ImportQuerySet.as_manager()
