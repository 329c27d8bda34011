from django.db import models

from labeling.models.studies import Study

__all__ = ["Entity"]


class Entity(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="entities")
    name = models.CharField(max_length=200)
    concept = models.CharField(max_length=60, blank=True)
    excluded = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_entity_per_name")]

    def __str__(self) -> str:
        return self.name
