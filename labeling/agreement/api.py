from collections.abc import Callable
from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.agreement.drawing import route_rows
from labeling.agreement.levels import LEVELS
from labeling.agreement.presenting import Presenter
from labeling.agreement.serializers import AgreementDetailsSerializer, AgreementSerializer
from labeling.agreement.stored import headline_snapshot, report_snapshot
from labeling.agreement.tasks import catch_up_on
from labeling.jobs.api import JobSerializer
from labeling.models import Role, Snapshot
from labeling.web.api import StudyView

PARTS = ("findings", "routes", "labels", "confusions", "entities", "periods", "versions", "annotators", "pairs")


class Agreement(StudyView):
    role = Role.REVIEWER

    @extend_schema(responses={200: AgreementSerializer, 202: JobSerializer})
    def headline(self, request: Request, slug: str) -> Response:
        """Alpha at three levels. 202 with the job while a large study's first figures are being computed."""
        return self._answer(headline_snapshot(self.study), dict)

    @extend_schema(
        operation_id="studies_agreement_details",
        parameters=[OpenApiParameter("level", str, "path", enum=LEVELS)],
        responses={200: AgreementDetailsSerializer, 202: JobSerializer},
    )
    def details(self, request: Request, slug: str, level: str) -> Response:
        """Everything else on the agreement page. The lists are empty until ten questions have two votes."""
        if level not in LEVELS:
            raise Http404("The level is tweet or target.")
        return self._answer(report_snapshot(self.study), lambda report: self._parts(level, report[level]))

    def _parts(self, level: str, details: dict[str, Any] | None) -> dict[str, Any]:
        if details is None:
            return {part: [] for part in PARTS}
        presenter, rows = Presenter(self.study, level, details), details | {"routes": route_rows(details)}
        return {part: presenter.linked(rows[part]) for part in PARTS}

    def _answer(self, snapshot: Snapshot | None, shape: Callable[[Any], dict[str, Any]]) -> Response:
        job = catch_up_on(self.study, snapshot)
        if snapshot is None:
            return Response(JobSerializer(job).data, status=202)
        return Response(shape(snapshot.data) | {"computed_at": snapshot.computed_at, "current": job is None})
