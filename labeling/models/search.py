from django.db import models

from labeling.models.imports import Import

__all__ = ["SearchSlice"]


class SearchSlice(models.Model):
    """One bit of the signatures of a block of an import's tweets, from the key `first` on. See browse/signatures.py."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="slices", db_index=False)
    bit = models.PositiveSmallIntegerField()
    first = models.PositiveBigIntegerField()
    bits = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "bit", "first"], name="one_slice_per_block")]
