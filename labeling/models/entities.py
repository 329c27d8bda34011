from django.db import models
from django.db.models import Q

from labeling.models.studies import Study

__all__ = ["Entity", "Proposal"]


class EntityQuerySet(models.QuerySet["Entity"]):
    def listed(self, study: Study) -> "EntityQuerySet":
        return self.filter(study=study, merged=False)


class Entity(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="entities")
    name = models.CharField(max_length=200)
    concept = models.CharField(max_length=60, blank=True)
    aliases = models.JSONField(default=list)
    # Those of its name and aliases that match only in the case in which they are written.
    case_sensitive = models.JSONField(default=list)
    # Searched for in every tweet. One that an annotator or a file of labels brought in is not, until a manager says so.
    matched = models.BooleanField(default=True)
    excluded = models.BooleanField(default=False)
    # Absorbed by another, and kept only because dealt cards still name its targets.
    merged = models.BooleanField(default=False)

    objects = EntityQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], condition=Q(merged=False), name="one_entity_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


class Proposal(models.Model):
    """An entity that discovery found. A rejected one is kept, so that it is not proposed again."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="proposals")
    name = models.CharField(max_length=200)
    concept = models.CharField(max_length=60, blank=True)
    aliases = models.JSONField(default=list)
    # How many of the sampled tweets mention it, and a few of those as [tweet id, spans].
    count = models.PositiveIntegerField()
    examples = models.JSONField(default=list)
    rejected = models.BooleanField(default=False)
