from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from labeling.models import Member, Role
from labeling.web.access import for_anyone, for_members


@for_members(Role.ANNOTATOR)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "home/home.html")


@for_anyone()
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")
