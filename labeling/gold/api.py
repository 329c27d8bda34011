from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.gold import downloads, statistics, tasks
from labeling.gold.export.options import EXPORT_CONTENTS, MAX_SEED, Contents, Format, Options
from labeling.gold.export.tables import Row
from labeling.gold.releases.making import delete_release
from labeling.gold.rules import Rule
from labeling.jobs.api import JobSerializer
from labeling.models import Job, Release
from labeling.web.api import StudyView, validated

ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}


def _choice(values: Any, default: str) -> serializers.ChoiceField:
    return serializers.ChoiceField([str(value) for value in values], default=str(default))


class RuleSerializer(serializers.Serializer[Row]):
    rule = _choice(Rule, Rule.UNANIMOUS)


class SharingSerializer(RuleSerializer):
    ids_only = serializers.BooleanField(default=False)
    names = serializers.BooleanField(default=False, help_text="Name the annotators instead of giving pseudonyms.")


class ExportSerializer(SharingSerializer):
    format = _choice(Format, Format.JSONL)
    contents = _choice(EXPORT_CONTENTS, Contents.ALL)
    exact = serializers.BooleanField(default=False, help_text="Do not guard CSV cells against running as formulas.")


class PreviewSerializer(serializers.Serializer[Row]):
    preview = serializers.DictField(allow_null=True, help_text="By `rules`, `labels` and `entities`.")
    job = JobSerializer(allow_null=True, help_text="The job that brings a large study's preview up to date.")


class Downloading(StudyView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that accepts only zips still gets its errors and jobs as JSON."""
        return super().perform_content_negotiation(request, force=True)


class Exports(Downloading):
    @extend_schema(responses=PreviewSerializer)
    def preview(self, request: Request, slug: str) -> Response:
        """What each rule keeps and drops, by label and entity, and what is missing where there is no gold."""
        preview, job = tasks.current_preview(self.member)
        return Response(PreviewSerializer({"preview": preview, "job": job}).data)

    @extend_schema(request=ExportSerializer, responses={**ZIP, 202: JobSerializer})
    def create(self, request: Request, slug: str) -> HttpResponseBase:
        """A small export comes back as a zip. A large one is a job, whose id then names it under `exports/`.

        You are no longer served the questions whose votes it shows you.
        """
        answer = downloads.download_or_job(self.member, Options(**validated(ExportSerializer, request.data)))
        return Response(JobSerializer(answer).data, 202) if isinstance(answer, Job) else answer

    @extend_schema(responses=ZIP)
    def retrieve(self, request: Request, slug: str, job_id: int) -> HttpResponseBase:
        """The zip of a large export that you asked for in the last day."""
        return downloads.download_export(self.member, job_id)


class NewReleaseSerializer(SharingSerializer):
    seed = serializers.IntegerField(min_value=0, max_value=MAX_SEED, default=0)


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    class Meta:
        model = Release
        fields = ["number", "rule", "ids_only", "names", "size", "fingerprint", "figures", "erased_texts", "created_at"]


class Releases(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, Downloading):
    """Frozen, numbered exports. `erased_texts` counts the texts in one that have since been erased from the study."""

    serializer_class = ReleaseSerializer
    queryset = Release.objects.kept()
    lookup_field = "number"

    @extend_schema(request=NewReleaseSerializer, responses={202: JobSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """The job's result has the release's `number` and `fingerprint`."""
        job = tasks.start_release(self.member, **validated(NewReleaseSerializer, request.data))
        return Response(JobSerializer(job).data, 202)

    @extend_schema(responses=ZIP)
    def download(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        """You are no longer served the questions whose votes it shows you."""
        return downloads.download_release(self.member, number)

    def perform_destroy(self, instance: Release) -> None:
        delete_release(instance, self.member)


class ComparedStudiesSerializer(RuleSerializer):
    study = serializers.ListField(child=serializers.CharField(), required=False, help_text="Correlate only these.")


class SideBySideSerializer(RuleSerializer):
    studies = serializers.ListField(child=serializers.DictField())
    correlations = serializers.ListField(child=serializers.DictField())


class Statistics(StudyView):
    pagination_class = None

    @extend_schema(parameters=[ComparedStudiesSerializer], responses=SideBySideSerializer)
    def retrieve(self, request: Request, slug: str) -> Response:
        """The STS-Gold paper's statistics for each study that you manage, and their correlations."""
        given = validated(ComparedStudiesSerializer, request.query_params)
        return Response(statistics.side_by_side(self.member, Rule(given["rule"]), given.get("study")))

    @extend_schema(request=RuleSerializer, responses={202: JobSerializer(many=True)})
    def create(self, request: Request, slug: str) -> Response:
        """Start a job in each of those studies whose statistics are not `current`."""
        jobs = tasks.start_statistics(self.member, Rule(validated(RuleSerializer, request.data)["rule"]))
        return Response(JobSerializer(jobs, many=True).data, 202)
