from django.db import models

from labeling.models.imports import Import
from labeling.models.studies import Study

__all__ = ["Route", "Tweet"]


class Route(models.TextChoices):
    RANDOM = "random"
    UNCERTAIN = "uncertain"
    PICKED = "picked"
    IMPORTED = "imported"


class TweetQuerySet(models.QuerySet["Tweet"]):
    def visible(self, study: Study) -> "TweetQuerySet":
        return self.filter(study=study).exclude(source__in=Import.objects.unfinished())

    def included(self, study: Study) -> "TweetQuerySet":
        return self.visible(study).filter(excluded=False)

    def eligible(self, study: Study) -> "TweetQuerySet":
        """What the random and the uncertain route may serve: one of each group, within the draw."""
        return self.servable(within_draw=bool(study.draw))

    def servable(self, within_draw: bool) -> "TweetQuerySet":
        tweets = self.filter(excluded=False, is_copy=False)
        return tweets.filter(drawn=True) if within_draw else tweets


class Tweet(models.Model):
    # Each index costs a large import seconds, so the two in Meta also serve the foreign keys.
    study = models.ForeignKey(Study, models.CASCADE, related_name="tweets", db_index=False)
    source = models.ForeignKey(Import, models.CASCADE, related_name="tweets", db_index=False)
    external_id = models.CharField(max_length=200)
    text = models.TextField()
    author = models.TextField(db_default="")
    posted_at = models.DateTimeField(null=True)
    language = models.TextField(db_default="")
    extra = models.JSONField(null=True)

    # Retweets and near-duplicates share a group; all but one of them are copies.
    group = models.BigIntegerField()
    is_copy = models.BooleanField(db_default=False)
    # Its place in the import's seeded random order, between 0 and 1, exclusive.
    position = models.FloatField()

    drawn = models.BooleanField(db_default=False)
    started = models.BooleanField(db_default=False)
    in_sample = models.BooleanField(db_default=False)
    route = models.CharField(max_length=10, choices=Route, db_default="")
    excluded = models.BooleanField(db_default=False)
    erased = models.BooleanField(db_default=False)

    objects = TweetQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "external_id"], name="one_tweet_per_id")]
        indexes = [models.Index(fields=["source", "position"], name="random_order")]
