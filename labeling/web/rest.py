"""How Goldfinch sets up Django REST framework: tokens, JSON, cursors and one error format."""

from typing import IO, Any

import orjson
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404
from rest_framework import authentication, exceptions, pagination, parsers, views
from rest_framework.response import Response

from labeling.errors import as_refusal
from labeling.models import ApiToken, digest_of
from labeling.models.prepared import prepared
from labeling.web.error_pages import error_body

MAX_JSON_BYTES = 2_500_000


class HashedTokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if tokens := _token(digest_of(key)):
            return tokens[0].user, tokens[0]
        raise exceptions.AuthenticationFailed("This token is unknown, or has been revoked.")


@prepared
def _token(digest: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(digest=digest).select_related("user")


class BoundedJSONParser(parsers.JSONParser):
    """orjson refuses deep nesting and lone surrogates, which the standard parser lets through to crash later."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(MAX_JSON_BYTES + 1)
        if len(body) > MAX_JSON_BYTES:
            raise exceptions.ParseError(f"A JSON body may hold {MAX_JSON_BYTES:,} bytes at most.")
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}.") from None


class Cursor(pagination.CursorPagination):
    ordering = "id"
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000

    def decode_cursor(self, request: Any) -> Any:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not str(cursor.position).isdecimal():
            raise exceptions.NotFound(self.invalid_cursor_message)
        return cursor


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if refusal := as_refusal(error):
        return Response(error_body(refusal.code, str(refusal)), status=refusal.status)
    response = views.exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        response.data = error_body("invalid", _first_message(error.detail), error.detail)
    else:
        code = "not_found" if isinstance(error, Http404) else getattr(error, "default_code", "forbidden")
        response.data = error_body(code, _first_message(response.data["detail"]))
    return response


def _first_message(detail: Any) -> str:
    if isinstance(detail, dict):
        field, problem = next((field, problem) for field, problem in detail.items() if problem)
        return _first_message(problem) if field == "non_field_errors" else f"{field}: {_first_message(problem)}"
    return _first_message(next(filter(None, detail))) if isinstance(detail, list) else str(detail)
