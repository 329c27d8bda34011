from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.errors import Conflict
from labeling.intake import uploads
from labeling.intake.preview import preview_of
from labeling.intake.serializers import (
    ChoicesSerializer,
    ImportPreviewSerializer,
    ImportSerializer,
    LeftOutRowSerializer,
    UploadSerializer,
)
from labeling.intake.tasks import start_import, start_undo
from labeling.jobs.api import JobSerializer
from labeling.models import Import, LeftOutRow
from labeling.reading.choices import Choices
from labeling.web.api import StudyView, validated


class Imports(mixins.ListModelMixin, StudyView):
    """A study's imports."""

    serializer_class = ImportSerializer
    queryset = Import.objects.all()
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=UploadSerializer, responses={201: ImportSerializer, 202: ImportSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Upload files and import them. Poll the import, or its job, until it is `done` or `failed`."""
        given = validated(UploadSerializer, request.data)
        files, hold = given.pop("file"), given.pop("hold")
        choices = Choices.from_options(**given)
        source = uploads.receive(self.member, files)
        if not hold:
            start_import(source, self.member, choices)
        return Response(ImportSerializer(source).data, status=201 if hold else 202)


class OneImport(mixins.RetrieveModelMixin, StudyView):
    """An import, with its report once it is done."""

    serializer_class = ImportSerializer
    queryset = Import.objects.all()

    @extend_schema(request=ChoicesSerializer, responses=ImportPreviewSerializer)
    def preview(self, request: Request, **path: Any) -> Response:
        """How a held or failed upload would be read with these choices. Nothing is stored."""
        source = self.get_object()
        if source.state not in uploads.WAITING:
            raise Conflict("This import has already started.")
        return Response(ImportPreviewSerializer(preview_of(source, _choices(request))).data)

    @extend_schema(request=ChoicesSerializer, responses={202: ImportSerializer})
    def start(self, request: Request, **path: Any) -> Response:
        """Import a held or failed upload."""
        source = self.get_object()
        start_import(source, self.member, _choices(request))
        return Response(ImportSerializer(source).data, status=202)

    @extend_schema(responses={202: JobSerializer, 204: None})
    def destroy(self, request: Request, **path: Any) -> Response:
        """Discard an upload, or undo an import whose tweets have no new votes."""
        source = self.get_object()
        if source.state not in uploads.WAITING:
            return Response(JobSerializer(start_undo(source, self.member)).data, status=202)
        uploads.discard(source)
        return Response(status=204)


class LeftOutRows(mixins.ListModelMixin, StudyView):
    """The rows that an import left out."""

    serializer_class = LeftOutRowSerializer
    queryset = LeftOutRow.objects.none()

    def get_queryset(self) -> QuerySet[LeftOutRow]:
        return get_object_or_404(self.study.imports, pk=self.kwargs["pk"]).left_out.all()


def _choices(request: Request) -> Choices:
    return Choices.from_options(**validated(ChoicesSerializer, request.data))
