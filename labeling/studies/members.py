"""Joining a study, and changes to a member. Nobody is ever deleted, so their votes stay."""

from django.contrib.auth.models import User

from labeling.errors import Refusal
from labeling.models import Event, Member, Role, Study
from labeling.queue.dealing import give_back_cards
from labeling.queue.tasks import refresh_queue


def join(study: Study, user: User, role: str, by: Member | None, *, by_themselves: bool = False) -> Member:
    """Add the user, or bring them back. A present member's role is only ever raised."""
    with study.locked():
        member, created = study.members.get_or_create(user=user, defaults={"name": user.username, "role": role})
        if member.state == Member.State.REMOVED:
            member.state, member.role = Member.State.ACTIVE, role
        elif not member.may_act_as(Role(role)):
            member.role = role
        elif not created:
            return member
        member.save(update_fields=["state", "role"])
        Event.record(study, member if by_themselves else by, "members", f"{member.name} joined as {role}.")
    refresh_queue(study, unfinished_only=True)
    return member


def change_member(
    member: Member, by: Member, *, role: str | None = None, state: str | None = None, set_aside: bool | None = None
) -> None:
    """Change a role, pause, resume or remove someone, or set their votes aside and back."""
    given = {"role": role, "state": state, "set_aside": set_aside}
    changes = {field: value for field, value in given.items() if value not in (None, getattr(member, field))}
    if not changes:
        return
    if member.user_id is None and changes.keys() != {"set_aside"}:
        raise Refusal(f"{member} has no account, so only their votes can be set aside.")
    study = by.study
    with study.locked():
        Member.objects.filter(pk=member.pk).update(**changes)
        if not study.members.present().filter(role=Role.MANAGER).exists():
            raise Refusal("A study needs a manager. Make someone else one first.")
        member.refresh_from_db()
        if not member.is_labelling:
            give_back_cards(member)
        if member.state == Member.State.REMOVED or not member.is_manager:
            member.links.update(spent=True)
        if member.state == Member.State.REMOVED:
            study.links.filter(user=member.user).update(spent=True)
        Event.record(study, by, "members", f"{member}: {', '.join(_describe(*change) for change in changes.items())}.")
    if changes.keys() != {"role"}:
        refresh_queue(study, unfinished_only="set_aside" not in changes)


def _describe(field: str, value: object) -> str:
    if field == "set_aside":
        return "votes set aside" if value else "votes counted again"
    return f"now {value}"
