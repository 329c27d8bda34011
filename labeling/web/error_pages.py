"""An error, in the form that its caller can show: JSON for the API, text for htmx, or a page."""

from http import HTTPStatus
from typing import Any

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string


def error_body(code: str, message: str, fields: Any = None) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, **({"fields": fields} if fields else {})}}


def error_response(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(error_body(code, message), status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    # Without the request, because the session may be in the very database that has failed.
    page = render_to_string("error.html", {"title": HTTPStatus(status).phrase.capitalize(), "message": message})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request is malformed or too large."
    if isinstance(exception, DisallowedHost):
        message = "This server does not answer to that name. Set GOLDFINCH_URL or GOLDFINCH_HOSTS, or use --host."
    return error_response(request, 400, "bad_request", message)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(request, 403, "forbidden", "This form has expired. Go back, reload the page and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 404, "not_found", "There is no such page, or you are not a member of its study.")


def server_error(request: HttpRequest) -> HttpResponse:
    return error_response(request, 500, "server_error", "Goldfinch ran into a fault. The server's log has the details.")
