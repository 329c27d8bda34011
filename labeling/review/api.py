from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.models import Question, Role
from labeling.review import serializers
from labeling.review.cases import open_case, question_or_404, show_states
from labeling.review.deciding import ACTIONS, decide
from labeling.review.queues import waiting_in
from labeling.web.api import StudyView, validated


class Review(StudyView):
    role = Role.REVIEWER
    queryset = Question.objects.none()
    serializer_class = serializers.ReviewedQuestionSerializer

    @extend_schema(parameters=[serializers.ReviewQuerySerializer])
    def list(self, request: Request, slug: str) -> Response:
        """The questions in one review queue. Seeing whether its votes agree locks your own on a question."""
        questions = waiting_in(self.study, **validated(serializers.ReviewQuerySerializer, request.query_params))
        page = self.paginate_queryset(questions.select_related("tweet", "entity"))
        show_states(self.member, page or [])
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(responses=serializers.CaseSerializer)
    def retrieve(self, request: Request, slug: str, pk: int) -> Response:
        """A question with its votes, notes and decisions. Seeing them locks your own vote on it."""
        return Response(serializers.CaseSerializer(open_case(self.member, question_or_404(self.member, pk))).data)

    @extend_schema(request=serializers.NewDecisionSerializer, responses=serializers.CaseSerializer)
    def decide(self, request: Request, slug: str, pk: int) -> Response:
        """Give the question its gold label. Votes and alpha stay as they are."""
        given = validated(serializers.NewDecisionSerializer, request.data)
        decide(self.member, question_or_404(self.member, pk), **given)
        return self.retrieve(request, slug, pk)

    @extend_schema(
        operation_id="studies_review_act",
        request=None,
        parameters=[OpenApiParameter("step", str, "path", enum=[*ACTIONS])],
        responses=serializers.CaseSerializer,
    )
    def act(self, request: Request, slug: str, pk: int, step: str) -> Response:
        """Undo the decision, make it a guideline example, dismiss a flag, and so on. Closing needs a manager."""
        if step not in ACTIONS:
            raise Http404(f"The steps are: {', '.join(ACTIONS)}.")
        ACTIONS[step](self.member, question_or_404(self.member, pk))
        return self.retrieve(request, slug, pk)
