from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from labeling.models import Member, Role
from labeling.web.access import for_members
from labeling.web.paging import page_of


@for_members(Role.MANAGER)
def job_list(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "jobs/list.html", {"page": page_of(request, member.study.jobs.defer("result"))})


@for_members(Role.MANAGER)
def job_progress(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    """The fragment that a page polls. When the job ends, the page reloads to show what it did."""
    job = member.study.jobs.active().filter(pk=job_id).first()
    return render(request, "jobs/progress.html", {"job": job}) if job else HttpResponseClientRefresh()
