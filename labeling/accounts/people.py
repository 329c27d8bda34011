"""The page of a study's people, and what a manager does there."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labeling.accounts.forms import InvitationForm, MemberForm
from labeling.accounts.links import account_of, invitation_path, reset_path, revoke
from labeling.models import Member, Role
from labeling.studies.members import change_member
from labeling.web.access import POST, for_members
from labeling.web.forms import cleaned

IMPORTED_SHOWN = 200


@for_members(Role.MANAGER)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    return _people_page(request, member)


@for_members(Role.MANAGER, POST)
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    role = cleaned(InvitationForm(request.POST))["role"]
    path = invitation_path(member.study, role, member)
    return _people_page(request, member, path, f"Send this link to one new {role}. It works once, for seven days.")


@for_members(Role.MANAGER, POST)
def reset(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = account_of(member.study, member_id)
    path = reset_path(other, member)
    return _people_page(request, member, path, f"With this link {other} sets a new password. It works once, for a day.")


@for_members(Role.MANAGER, POST)
def revoke_link(request: HttpRequest, member: Member, link_id: int) -> HttpResponse:
    revoke(get_object_or_404(member.study.links, pk=link_id), member)
    messages.success(request, "Link revoked.")
    return redirect("people", member.study.slug)


@for_members(Role.MANAGER, POST)
def edit_member(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = get_object_or_404(member.study.members, pk=member_id)
    change_member(other, member, **cleaned(MemberForm(request.POST)))
    messages.success(request, f"Saved the change to {other}.")
    return redirect("studies") if other == member else redirect("people", member.study.slug)


def _people_page(request: HttpRequest, member: Member, link_path: str = "", link_help: str = "") -> HttpResponse:
    members = member.study.members.order_by("name")
    context = {
        "members": members.filter(user__isnull=False),
        "imported": members.filter(user=None)[:IMPORTED_SHOWN],
        "links": member.study.links.usable().select_related("user", "issued_by").order_by("-pk"),
        "roles": Role.values,
        "new_link": link_path and request.build_absolute_uri(link_path),
        "link_help": link_help,
    }
    return render(request, "accounts/people.html", context)
