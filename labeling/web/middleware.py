from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import is_valid_path
from django.utils.http import url_has_allowed_host_and_scheme

from labeling.errors import Conflict, Refusal, as_refusal
from labeling.web.access import GET
from labeling.web.error_pages import error_response

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class Safeguards:
    """Gives each response its security headers, and each refusal a plain answer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL raises on a NUL in any text that it is given.
        if "%00" in request.get_full_path():
            response = error_response(request, 400, Refusal.code, "The address holds a NUL character.")
        elif request.method not in GET and _lacks_its_slash(request.path):
            # Clients follow Django's redirect with a GET, which succeeds and writes nothing.
            response = error_response(request, 400, Refusal.code, "The address needs a slash at its end.")
        else:
            response = self.get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "private, no-cache")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = as_refusal(error)
        if refusal is None:
            return None
        form_page = request.headers.get("Referer", "")
        came_from_a_form = request.method == "POST" and "HX-Request" not in request.headers
        mendable = refusal.status in (Refusal.status, Conflict.status)
        if came_from_a_form and mendable and url_has_allowed_host_and_scheme(form_page, request.get_host()):
            messages.error(request, str(refusal))
            return redirect(form_page)
        return error_response(request, refusal.status, refusal.code, str(refusal))


def _lacks_its_slash(path: str) -> bool:
    return not path.endswith("/") and path.startswith("/api/") and bool(is_valid_path(f"{path}/"))
