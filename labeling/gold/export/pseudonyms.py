"""The names under which members appear in exports."""

import re
from collections.abc import Iterable
from hashlib import sha256

from labeling.models import Member

_PSEUDONYM = re.compile(r"anon-[0-9a-f]{10}")


def pseudonym_of(member: Member) -> str:
    """The same in every export of this study, and of a study restored from one. It owes nothing to the name."""
    if member.user_id is None and _PSEUDONYM.fullmatch(member.name):
        return member.name
    return "anon-" + sha256(f"{member.study_id} {member.pk} {member.joined_at.timestamp()}".encode()).hexdigest()[:10]


def public_names(members: Iterable[Member], *, real: bool) -> dict[int, str]:
    """By member id. An account and an imported annotator may share a name, so the later gets a number."""
    names, taken = {}, set()
    for member in members:
        wanted = member.name if real else pseudonym_of(member)
        name, number = wanted, 1
        while name.casefold() in taken:
            number += 1
            name = f"{wanted[:140]} ({number})"
        taken.add(name.casefold())
        names[member.pk] = name
    return names
