from django.db import models
from django.utils import timezone

from labeling.models.jobs import Job
from labeling.models.members import Member
from labeling.models.studies import Study, new_seed

__all__ = ["Import", "LeftOutRow"]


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
        UNDOING = "undoing"

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    state = models.CharField(max_length=8, choices=State, default=State.PREVIEW)
    created_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    # Names in the file storage, kept only until the import is done. A command reads its files where they are.
    uploads = models.JSONField(default=list)
    choices = models.JSONField(default=dict)
    # The ids of the labels, entities and annotators that it added, which go when it fails or is undone.
    made = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    # The random route: its seed, how many tweets it can reach, how many it has, and its place in Tweet.position.
    seed = models.PositiveIntegerField(default=new_seed)
    size = models.PositiveIntegerField(default=0)
    sampled = models.PositiveIntegerField(default=0)
    reached = models.FloatField(default=0)
    # Copies, and tweets outside the draw, that were asked or labelled all the same.
    besides = models.PositiveIntegerField(default=0)

    objects = ImportQuerySet.as_manager()


class LeftOutRow(models.Model):
    source = models.ForeignKey(Import, models.CASCADE, related_name="left_out")
    file = models.CharField(max_length=255)
    line = models.PositiveBigIntegerField()
    reason = models.TextField()
