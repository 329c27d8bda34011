from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.models import Member
from labeling.quality.results import results_of
from labeling.studies.api import MemberSerializer
from labeling.web.api import StudyView


class QualityScoreSerializer(serializers.Serializer[Any]):
    right = serializers.IntegerField()
    answered = serializers.IntegerField()
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="95%, of the share.")


class QualitySerializer(serializers.Serializer[Any]):
    member = MemberSerializer()
    practice = QualityScoreSerializer()
    checks = QualityScoreSerializer()


class Quality(StudyView):
    serializer_class = QualitySerializer
    queryset = Member.objects.all()

    def list(self, request: Request, slug: str) -> Response:
        """Each member's results on practice cards and hidden checks. Pause or set aside through `members/`."""
        members = self.paginate_queryset(self.get_queryset()) or []
        return self.get_paginated_response(self.get_serializer(results_of(members), many=True).data)
