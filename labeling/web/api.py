"""The base of every API call in a study."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import permissions, viewsets
from rest_framework.request import Request

from labeling.models import Member, Role, Study
from labeling.web.access import member_with_role


class StudyView(viewsets.GenericViewSet[Any]):
    """Checks the caller's role before any handler runs. `read_role`, where given, applies to GET."""

    role = Role.MANAGER
    read_role: Role | None = None
    member: Member
    study: Study

    @classmethod
    def rule_for(cls, method: str | None) -> Role:
        return cls.read_role if cls.read_role and method in permissions.SAFE_METHODS else cls.role

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = member_with_role(request.user, kwargs["slug"], self.rule_for(request.method))
        self.study = self.member.study

    def get_queryset(self) -> QuerySet[Any]:
        """The class's `queryset`, within this study. The schema generator asks without one."""
        rows = super().get_queryset()
        return rows.filter(study=self.study) if hasattr(self, "study") else rows.none()


def validated(serializer_class: type[Any], data: Any, **options: Any) -> Any:
    serializer = serializer_class(data=data, **options)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
