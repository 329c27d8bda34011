from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.compare.held_out import read_uploads
from labeling.compare.learners import NAMES, learners, use_learner
from labeling.compare.running import start_comparison
from labeling.compare.serializers import ComparisonSerializer, LearnerSerializer
from labeling.compare.tables import download
from labeling.models import Comparison
from labeling.web.api import StudyView, validated
from labeling.web.rest import BoundedJSONParser


class NewComparisonSerializer(serializers.Serializer[Any]):
    methods = serializers.ListField(child=serializers.ChoiceField(NAMES), default=list, help_text="By default, all.")
    shares = serializers.ListField(child=serializers.FloatField(), default=list, help_text="0.05 is 5% of the labels.")
    tests = serializers.ListField(child=serializers.FileField(), default=list, help_text="In a multipart request.")


class ChosenLearnerSerializer(serializers.Serializer[Any]):
    learner = serializers.ChoiceField(NAMES)


class Comparisons(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, StudyView):
    """Comparisons of methods. Poll a new one until `pending` is empty. Deleting one stops it."""

    serializer_class = ComparisonSerializer
    queryset = Comparison.objects.none()
    parser_classes = [BoundedJSONParser, parsers.MultiPartParser]

    def get_queryset(self) -> QuerySet[Comparison]:
        return self.study.comparisons.defer("inputs")

    @extend_schema(request=NewComparisonSerializer, responses={202: ComparisonSerializer})
    def create(self, request: Request, slug: str) -> Response:
        asked = validated(NewComparisonSerializer, request.data)
        tests = read_uploads(self.study, asked["tests"])
        comparison = start_comparison(self.member, asked["methods"], asked["shares"], tests)
        return Response(ComparisonSerializer(comparison).data, status=202)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def csv(self, request: Request, slug: str, pk: int) -> HttpResponse:
        return download(self.get_object(), "csv")

    @extend_schema(responses={(200, "application/x-tex"): OpenApiTypes.STR})
    def latex(self, request: Request, slug: str, pk: int) -> HttpResponse:
        return download(self.get_object(), "tex")


class Methods(StudyView):
    """The learners that the study can use, and which it does use."""

    serializer_class = LearnerSerializer
    pagination_class = None

    def list(self, request: Request, slug: str) -> Response:
        return Response([asdict(learner) for learner in learners(self.study).values()])

    @extend_schema(request=ChosenLearnerSerializer, responses=ChosenLearnerSerializer)
    def update(self, request: Request, slug: str) -> Response:
        use_learner(self.member, validated(ChosenLearnerSerializer, request.data)["learner"])
        return Response({"learner": self.study.learner})
