from typing import Any

from rest_framework import mixins, serializers

from labeling.home.progress import Progress, progress_of
from labeling.models import Role
from labeling.web.api import StudyView


class ProgressSerializer(serializers.Serializer[Any]):
    tweets = serializers.IntegerField(help_text="One of each duplicate group, within the draw.")
    tweets_in_all = serializers.IntegerField(help_text="Those, and any others that were asked or labelled.")
    tweets_finished = serializers.IntegerField()
    targets_finished = serializers.IntegerField()
    under_way = serializers.IntegerField(help_text="Questions that are collecting votes.")
    disputed = serializers.IntegerField()
    stuck = serializers.IntegerField(help_text="Questions that no remaining member can answer.")
    all_asked = serializers.BooleanField(help_text="Whether no tweet or target is left to start.")


class StudyProgress(mixins.RetrieveModelMixin, StudyView):
    """How far the labelling has come."""

    role = Role.REVIEWER
    serializer_class = ProgressSerializer

    def get_object(self) -> Progress:
        return progress_of(self.study)
