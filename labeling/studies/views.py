from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labeling.models import Member, Polarity, Role
from labeling.studies.forms import SETTINGS, GuidelinesForm, LabelForm, NewStudyForm, SettingsForm
from labeling.studies.guidelines import default_guidelines, revise_guidelines, show_examples
from labeling.studies.lifecycle import change_study, create_study
from labeling.studies.scheme import add_label, change_label, remove_label
from labeling.web.access import FORM, POST, for_members, for_users
from labeling.web.forms import cleaned, showing_refusals
from labeling.web.paging import page_of


@for_users()
def study_list(request: HttpRequest, user: User) -> HttpResponse:
    memberships = Member.objects.present().filter(user=user).select_related("study").order_by("-study__changed_at")
    return render(request, "studies/list.html", {"memberships": memberships})


@for_users(FORM)
def new_study(request: HttpRequest, user: User) -> HttpResponse:
    form = NewStudyForm(request.POST or None, initial={"guidelines": default_guidelines()})
    if form.is_valid():
        with showing_refusals(form):
            return redirect("home", create_study(by=user, **form.cleaned_data).slug)
    return render(request, "studies/new.html", {"form": form})


@for_members(Role.MANAGER, FORM)
def study_settings(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    form = SettingsForm(request.POST or None, initial={field: getattr(study, field) for field in SETTINGS})
    if form.is_valid():
        with showing_refusals(form):
            change_study(study, member, **form.cleaned_data)
            messages.success(request, "Settings saved.")
            return redirect("settings", study.slug)
    context = {"form": form, "labels": study.labels.all(), "polarities": Polarity.values}
    return render(request, "studies/settings.html", context)


@for_members(Role.MANAGER, POST)
def new_label(request: HttpRequest, member: Member) -> HttpResponse:
    given = cleaned(LabelForm(request.POST))
    add_label(member.study, given["name"], member, given["polarity"] or None)
    return redirect("settings", member.study.slug)


@for_members(Role.MANAGER, POST)
def edit_label(request: HttpRequest, member: Member, label_id: int) -> HttpResponse:
    label = get_object_or_404(member.study.labels, pk=label_id)
    if "remove" in request.POST:
        remove_label(label, member)
    else:
        given = cleaned(LabelForm(request.POST))
        place = given["place"] and given["place"] - 1
        change_label(label, given["name"], given["polarity"], place, member)
    messages.success(request, "Labels saved.")
    return redirect("settings", member.study.slug)


@for_members(Role.ANNOTATOR)
def guidelines(request: HttpRequest, member: Member, version: int | None = None) -> HttpResponse:
    versions = member.study.guidelines.order_by("-version")
    shown = get_object_or_404(versions, version=version) if version else versions.latest()
    context = {"shown": shown, "versions": versions.defer("text"), "examples": show_examples(member)}
    return render(request, "studies/guidelines.html", context)


@for_members(Role.MANAGER, FORM)
def edit_guidelines(request: HttpRequest, member: Member) -> HttpResponse:
    form = GuidelinesForm(request.POST or None, initial={"text": member.study.guidelines.latest().text})
    if form.is_valid():
        messages.success(
            request, f"Version {revise_guidelines(member, form.cleaned_data['text']).version} is in force."
        )
        return redirect("guidelines", member.study.slug)
    return render(request, "studies/edit_guidelines.html", {"form": form})


@for_members(Role.MANAGER)
def log(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "studies/log.html", {"page": page_of(request, member.study.events.all())})
