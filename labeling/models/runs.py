from django.db import models
from django.utils import timezone

from labeling.models.jobs import Job
from labeling.models.studies import Study

__all__ = ["Chunk", "EncoderStatus", "Run"]


class Run(models.Model):
    """One trained model with its scores, or one attempt with its error. Each JSON field is keyed by level."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs", db_index=False)
    number = models.PositiveIntegerField()
    learner = models.CharField(max_length=40)
    # The encoder's name and the key of its vectors; empty for a run on lexicon and n-gram features.
    encoder = models.TextField(blank=True)
    encoder_key = models.CharField(max_length=40, blank=True)
    # [[id, name], ...] in the order of the model's columns.
    labels = models.JSONField(default=list)
    # A hash of all that it learned from.
    fingerprint = models.CharField(max_length=64, blank=True)
    error = models.TextField(blank=True)
    scores = models.JSONField(default=dict)
    # Only the latest good runs keep their files, figures and workings.
    has_model = models.BooleanField(default=False)
    figures = models.JSONField(default=dict)
    # File names, the recipe, and opinions on single questions, which no page may leak.
    workings = models.JSONField(default=dict)
    seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_run_per_number")]

    def opinion_on(self, question_id: int) -> tuple[str, float] | None:
        """The label that it is sure of, and how sure, if it doubts what people said of this question."""
        doubts = (doubt for level in self.workings.values() for doubt in level["doubts"])
        doubt = next((doubt for doubt in doubts if doubt["question"] == question_id), None)
        return (self.labels[doubt["label"]][1], doubt["confidence"]) if doubt else None


class EncoderStatus(models.Model):
    """How the last attempt to fetch a study's encoder ended."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    source = models.TextField()
    problem = models.TextField(blank=True)


class Chunk(models.Model):
    """A few texts to embed together and, once that is done, the file that has a vector for each."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="chunks")
    encoder_key = models.CharField(max_length=40)
    level = models.CharField(max_length=6)
    # The rows' keys, as little-endian 64-bit integers.
    keys = models.BinaryField()
    # Labelled tweets and the working set, which the next run wants.
    urgent = models.BooleanField(default=False)
    # The claim lasts while this job runs.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    file = models.CharField(max_length=200, blank=True)
