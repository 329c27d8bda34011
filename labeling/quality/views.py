from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labeling.errors import Refusal
from labeling.models import Member, Role
from labeling.quality.forms import SETTINGS, QualityForm, StandingForm
from labeling.quality.results import results_of
from labeling.queue.checks import known_answers
from labeling.studies.lifecycle import change_study
from labeling.studies.members import change_member
from labeling.web.access import FORM, POST, for_members
from labeling.web.forms import cleaned, showing_refusals
from labeling.web.paging import page_of

PLENTY = 1000


@for_members(Role.MANAGER, FORM)
def quality(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    form = QualityForm(request.POST or None, initial={field: getattr(study, field) for field in SETTINGS})
    if form.is_valid():
        with showing_refusals(form):
            change_study(study, member, **form.cleaned_data)
            messages.success(request, "Settings saved.")
            return redirect("quality", study.slug)
    page = page_of(request, study.members.all(), newest_first=False)
    known = known_answers(study)[:PLENTY].count()
    context = {"form": form, "page": page, "results": results_of(page.rows), "known": known, "plenty": known == PLENTY}
    return render(request, "quality/quality.html", context)


@for_members(Role.MANAGER, POST)
def standing(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    subject, given = get_object_or_404(member.study.members, pk=member_id), cleaned(StandingForm(request.POST))
    if given["state"] and subject.state == Member.State.REMOVED:
        raise Refusal(f"{subject} has been removed from this study. Invite them again to bring them back.")
    change_member(subject, member, **given)
    return redirect("quality", member.study.slug)
