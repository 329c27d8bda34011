from django.db import models
from django.db.models import Q

from labeling.models.entities import Entity
from labeling.models.imports import Import
from labeling.models.studies import Study
from labeling.models.tweets import Route, Tweet

__all__ = ["Question"]


class QuestionQuerySet(models.QuerySet["Question"]):
    def visible(self, study: Study) -> "QuestionQuerySet":
        return self.filter(study=study).exclude(source__in=Import.objects.unfinished())

    def included(self, study: Study) -> "QuestionQuerySet":
        return self.visible(study).exclude(state=Question.State.EXCLUDED)

    def in_sample(self, study: Study) -> "QuestionQuerySet":
        return self.included(study).filter(_is_in_sample(study))

    def with_in_sample(self, study: Study) -> "QuestionQuerySet":
        return self.annotate(in_sample=_is_in_sample(study))


def _is_in_sample(study: Study) -> Q:
    sampled = Q(tweet__in_sample=True, out_of_turn=False)
    return sampled & Q(tweet__drawn=True) if study.draw else sampled


class Question(models.Model):
    """What gets a label: a target or, with no entity, the tweet itself.

    A tweet's own question is made when the tweet is started or imported with a label.
    """

    class State(models.TextChoices):
        WAITING = "waiting", "Not asked yet"
        OPEN = "open", "Collecting votes"
        STUCK = "stuck", "Nobody is left to answer"
        AGREED = "agreed", "Agreed"
        DISPUTED = "disputed", "Disputed"
        DISMISSED = "dismissed", "Not this entity"
        CLOSED = "closed", "Closed without votes"
        DECIDED = "decided", "Decided"
        EXCLUDED = "excluded", "Excluded"

    class Flag(models.TextChoices):
        NOTED = "noted", "An annotator left a note"
        DOUBTED = "doubted", "The model doubts it"
        SENT = "sent", "Sent to review"

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions", db_index=False)
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="questions", db_index=False)
    entity = models.ForeignKey(Entity, models.CASCADE, null=True, related_name="targets")
    # [[start, end], ...] in code points of the stored text; empty where the mention is not known.
    spans = models.JSONField(default=list)
    # Marked by a person or a file, so that matching the entity list again leaves it alone.
    marked = models.BooleanField(db_default=False)
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="questions")
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    # Empty until it is asked or imported with labels.
    route = models.CharField(max_length=10, choices=Route, db_default="")
    run = models.PositiveIntegerField(null=True)
    on_demand = models.BooleanField(db_default=False)
    # A model or a manager chose it on a tweet that was in the sample already. It joins when the order gets there.
    out_of_turn = models.BooleanField(db_default=False)
    closed = models.BooleanField(db_default=False)
    excluded = models.BooleanField(db_default=False)
    flag = models.CharField(max_length=8, choices=Flag, db_default="")

    # Derived from the fields above, the votes and the decision by labeling.queue.settling.
    state = models.CharField(max_length=10, choices=State, db_default=State.WAITING)
    complete = models.BooleanField(db_default=False)

    objects = QuestionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tweet", "entity"], name="one_target_per_entity"),
            models.UniqueConstraint(fields=["tweet"], condition=Q(entity=None), name="one_question_per_tweet"),
        ]
        indexes = [
            models.Index(fields=["study", "state", "entity", "source"], name="questions_by_state"),
            models.Index(fields=["study", "flag"], condition=Q(flag__gt=""), name="flagged_questions"),
            models.Index(fields=["study"], condition=Q(out_of_turn=True), name="questions_out_of_turn"),
        ]
