from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.links import account_of, invitation_path, reset_path, revoke
from labeling.accounts.tokens import issue_token
from labeling.models import ApiToken, Link, Role
from labeling.web.access import SIGNED_IN
from labeling.web.api import StudyView, validated


class LinkSerializer(serializers.ModelSerializer[Link]):
    class Meta:
        model = Link
        fields = ["id", "purpose", "role", "expires_at"]


class InvitationSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.values, default=Role.ANNOTATOR.value)


class NewLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField()


class Links(mixins.ListModelMixin, mixins.DestroyModelMixin, StudyView):
    """Invitation and reset links that still work. Deleting one revokes it."""

    serializer_class = LinkSerializer
    queryset = Link.objects.all()

    def get_queryset(self) -> QuerySet[Link]:
        return super().get_queryset() & Link.objects.usable()

    def perform_destroy(self, instance: Link) -> None:
        revoke(instance, self.member)

    @extend_schema(request=InvitationSerializer, responses={201: NewLinkSerializer})
    def invite(self, request: Request, slug: str) -> Response:
        """Make an invitation link, which works once."""
        path = invitation_path(self.study, validated(InvitationSerializer, request.data)["role"], self.member)
        return Response({"url": request.build_absolute_uri(path)}, status=201)

    @extend_schema(request=None, responses={201: NewLinkSerializer})
    def reset(self, request: Request, slug: str, pk: int) -> Response:
        """Make a link with which this member sets a new password."""
        path = reset_path(account_of(self.study, pk), self.member)
        return Response({"url": request.build_absolute_uri(path)}, status=201)


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    token = serializers.CharField(read_only=True, required=False, help_text="Given once, when the token is made.")

    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "token"]
        read_only_fields = ["created_at"]


class Tokens(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[ApiToken]
):
    """Your API tokens. Deleting one revokes it."""

    rule = SIGNED_IN
    serializer_class = TokenSerializer
    queryset = ApiToken.objects.none()

    def get_queryset(self) -> QuerySet[ApiToken]:
        return ApiToken.objects.filter(user=self.request.user.pk)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance, secret = issue_token(self.request.user, serializer.validated_data["name"])  # type: ignore[arg-type]
        serializer.instance.token = secret
