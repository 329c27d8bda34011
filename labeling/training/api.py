from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.jobs.api import JobSerializer
from labeling.models import Job, Run
from labeling.training import export, serializers, tasks
from labeling.training.activity import activity_in
from labeling.training.asking import ask_for_predictions
from labeling.training.opinions import least_sure, send_doubts, show_doubts
from labeling.training.reports import run_report, shares_report
from labeling.training.runs import require_model
from labeling.web.api import StudyView, validated


def _accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)


class Runs(mixins.ListModelMixin, mixins.RetrieveModelMixin, StudyView):
    """Every run, with its scores or its error."""

    serializer_class = serializers.RunSerializer
    queryset = Run.objects.defer("figures", "workings")
    lookup_field = "number"

    @extend_schema(request=None, responses={202: JobSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Train now. The job's result names the run, which is the last one if nothing has changed."""
        return _accepted(tasks.train.enqueue(self.study, self.member))


class Model(StudyView):
    pagination_class = None

    @extend_schema(responses=serializers.CurrentModelSerializer)
    def figures(self, request: Request, **kwargs: Any) -> Response:
        """The latest model's scores, curve and advice; 409 while there is none."""
        return Response(run_report(require_model(self.study)))

    @extend_schema(responses=serializers.StudySharesSerializer)
    def shares(self, request: Request, **kwargs: Any) -> Response:
        """Each label's share of the study and of each entity, with 95% intervals."""
        return Response(shares_report(require_model(self.study)))

    @extend_schema(responses=serializers.EmbeddingSerializer)
    def embedding(self, request: Request, **kwargs: Any) -> Response:
        """How far the background embedding has come."""
        return Response(serializers.EmbeddingSerializer(activity_in(self.study)).data)

    @extend_schema(responses=serializers.UncertainTweetSerializer(many=True))
    def uncertain(self, request: Request, **kwargs: Any) -> Response:
        """The tweets that the model is least sure of, without its guess."""
        return Response(serializers.UncertainTweetSerializer(least_sure(self.study), many=True).data)

    @extend_schema(responses=serializers.DoubtSerializer(many=True))
    def doubts(self, request: Request, **kwargs: Any) -> Response:
        """Gold labels that the model confidently doubts. Reading them locks your own votes on these questions."""
        doubts = show_doubts(self.member, require_model(self.study))
        return Response(serializers.DoubtSerializer(doubts, many=True).data)

    @extend_schema(request=serializers.DoubtsToReviewSerializer, responses=serializers.DoubtsToReviewSerializer)
    def review(self, request: Request, **kwargs: Any) -> Response:
        """Send some of the doubted questions to review."""
        chosen = validated(serializers.DoubtsToReviewSerializer, request.data)["questions"]
        return Response({"sent": send_doubts(self.member, require_model(self.study), chosen)})


class Predictions(StudyView):
    @extend_schema(request=serializers.TextsToPredictSerializer, responses={202: JobSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Predict texts. The job's result has `predictions`, in order: `label`, `confidence` and `probabilities`."""
        texts = validated(serializers.TextsToPredictSerializer, request.data)["texts"]
        return _accepted(ask_for_predictions(self.member, texts))

    @extend_schema(request=serializers.PredictionExportSerializer, responses={202: JobSerializer})
    def start_export(self, request: Request, **kwargs: Any) -> Response:
        """Predict every tweet and target of the study."""
        given = validated(serializers.PredictionExportSerializer, request.data)
        return _accepted(export.start_export(self.member, confirmed=given["stop_labelling"]))

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def download(self, request: Request, **kwargs: Any) -> FileResponse:
        """The latest export, once its job is done."""
        return export.download(self.member)
