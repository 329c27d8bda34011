from rest_framework import mixins, serializers

from labeling.models import Job
from labeling.web.api import StudyView


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = [
            "id",
            "kind",
            "title",
            "state",
            "step",
            "done",
            "total",
            "result",
            "error",
            "started_at",
            "finished_at",
        ]


class Jobs(mixins.ListModelMixin, mixins.RetrieveModelMixin, StudyView):
    """Background jobs. Poll one until its state is `done` or `failed`."""

    serializer_class = JobSerializer
    queryset = Job.objects.all()
