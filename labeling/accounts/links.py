"""One-time links. They stand in for e-mail: a manager passes them on by any means."""

import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from labeling.errors import Forbidden, Refusal
from labeling.models import Event, Link, Member, Role, Study, digest_of
from labeling.studies.members import join

LIFETIMES = {
    Link.Purpose.FIRST_ACCOUNT: timedelta(days=1),
    Link.Purpose.INVITATION: timedelta(days=7),
    Link.Purpose.RESET: timedelta(days=1),
}


class DeadLink(Refusal):
    status = 410
    code = "gone"

    def __init__(self) -> None:
        super().__init__("This link has been used, has expired or was revoked. Ask for a new one.")


def first_account_path() -> str | None:
    """A fresh link for the installation's owner, while there is none."""
    return None if User.objects.filter(is_superuser=True).exists() else _issue(Link.Purpose.FIRST_ACCOUNT)


def invitation_path(study: Study, role: str, by: Member | None) -> str:
    Event.record(study, by, "members", f"Made an invitation for the role of {role}.")
    return _issue(Link.Purpose.INVITATION, study=study, role=role, issued_by=by)


def reset_path(user: User, by: Member | None) -> str:
    """A link that sets a new password. Without `by` it comes from the command line, which may reset anyone."""
    if by:
        check_may_reset(by, user)
        Event.record(by.study, by, "members", f"Made a password reset link for {user.username}.")
    Link.objects.filter(purpose=Link.Purpose.RESET, user=user).update(spent=True)
    return _issue(Link.Purpose.RESET, user=user, study=by.study if by else None, issued_by=by)


def account_of(study: Study, member_id: int) -> User:
    return get_object_or_404(User, memberships__in=study.members.present().filter(pk=member_id))


def check_may_reset(manager: Member, user: User) -> None:
    """Whoever holds a reset link holds the account, so it must open nothing that the manager could not."""
    if user.is_superuser:
        raise Forbidden("The owner's password is reset on the server, with `goldfinch reset-link`.")
    managed = Member.objects.present().filter(user=manager.user_id, role=Role.MANAGER).values("study")
    if Member.objects.filter(user=user).exclude(study__in=managed).exists():
        raise Forbidden(f"{user.username} is also in a study that you do not manage. Ask the installation's owner.")


def usable_link(secret: str) -> Link:
    link = Link.objects.usable().filter(digest=digest_of(secret)).first()
    if link is None:
        raise DeadLink
    return link


def revoke(link: Link, by: Member) -> None:
    Link.objects.filter(pk=link.pk).update(spent=True)
    Event.record(by.study, by, "members", f"Revoked {link.purpose} link {link.pk}.")


@transaction.atomic
def redeem(link: Link, user: User) -> None:
    """Spend the link, saving the new account or password that it was opened for."""
    if not Link.objects.usable().filter(pk=link.pk).update(spent=True):
        raise DeadLink
    if link.purpose == Link.Purpose.RESET and link.issued_by:
        check_may_reset(link.issued_by, user)  # They may have joined another study since.
    if link.purpose == Link.Purpose.FIRST_ACCOUNT:
        _make_owner(user)
    else:
        user.save()
    if link.purpose == Link.Purpose.RESET:
        user.api_tokens.all().delete()  # Whoever knew the old password may have made one.
    if link.purpose == Link.Purpose.INVITATION and link.study:
        join(link.study, user, link.role, link.issued_by)


def _make_owner(user: User) -> None:
    Link.objects.filter(purpose=Link.Purpose.FIRST_ACCOUNT).update(spent=True)
    user.is_superuser = True
    user.save()
    for study in Study.objects.all():
        join(study, user, Role.MANAGER, None, by_themselves=True)


def _issue(purpose: Link.Purpose, **fields: Any) -> str:
    secret = secrets.token_urlsafe(32)
    expires_at = timezone.now() + LIFETIMES[purpose]
    Link.objects.create(purpose=purpose, digest=digest_of(secret), expires_at=expires_at, **fields)
    # Not reversed, which would import every view and double the time that a command takes.
    return f"/join/{secret}/"
