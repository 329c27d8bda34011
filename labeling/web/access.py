"""Who may open what. Every view states its rule, and a test walks all URLs to hold them to it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_http_methods

from labeling.errors import Forbidden
from labeling.models import Member, Role
from labeling.models.prepared import prepared

View = Callable[..., HttpResponseBase]

ANYONE = "anyone"
SIGNED_IN = "signed-in"

GET = ("GET", "HEAD")
POST = ("POST",)
FORM = GET + POST


def member_with_role(user: Any, slug: str, role: Role) -> Member:
    """The user's membership. To outsiders a study does not exist."""
    member = next(iter(_membership(user.pk, slug)), None)
    if member is None:
        raise Http404("There is no such study, or you are not a member of it.")
    if not member.may_act_as(role):
        raise Forbidden(f"This needs the {role} role, and yours is {member.role}.")
    return member


@prepared
def _membership(user: int, slug: str) -> QuerySet[Member]:
    return Member.objects.present().filter(user=user, study__slug=slug).select_related("study")


def for_anyone(methods: tuple[str, ...] = GET) -> Callable[[View], View]:
    return lambda view: _stating(ANYONE, require_http_methods(methods)(view))


def for_users(methods: tuple[str, ...] = GET) -> Callable[[View], View]:
    """The view gets the signed-in user after the request."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_user(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            assert isinstance(request.user, User)
            return view(request, request.user, **kwargs)

        return _stating(SIGNED_IN, login_required(require_http_methods(methods)(with_user)))

    return decorate


def for_members(role: Role, methods: tuple[str, ...] = GET) -> Callable[[View], View]:
    """The view gets the member in place of the study's slug. Its templates get `member` and `study`."""

    def decorate(view: View) -> View:
        guarded = require_http_methods(methods)(view)

        @wraps(view)
        def with_member(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            member = member_with_role(request.user, slug, role)
            request.member = member  # type: ignore[attr-defined]
            return guarded(request, member, **kwargs)

        return _stating(role, login_required(with_member))

    return decorate


def _stating(rule: str, view: View) -> View:
    view.rule = rule  # type: ignore[attr-defined]
    return view
