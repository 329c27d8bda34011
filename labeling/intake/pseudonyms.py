"""Members' pseudonyms, which exports write and imports know again."""

import re
from hashlib import sha256

from labeling.models import Import, Member, Study

_PSEUDONYM = re.compile(r"anon-[0-9a-f]{10}")


def pseudonym_of(member: Member) -> str:
    """The same in every export of this study, and of a study restored from one. It owes nothing to the name."""
    if member.user_id is None and _PSEUDONYM.fullmatch(member.name):
        return member.name
    return "anon-" + sha256(f"{member.study_id} {member.pk} {member.joined_at.timestamp()}".encode()).hexdigest()[:10]


def members_by_pseudonym(study: Study) -> dict[str, int]:
    """By their own, and by those that they had in the studies whose exports were restored here."""
    own = {pseudonym_of(member): member.pk for member in study.members.all()}
    present = set(own.values())
    brought = (pair for made in study.imports.values_list("made", flat=True) for pair in made.get("pseudonyms", []))
    return {pseudonym: pk for pseudonym, pk in brought if pk in present} | own


def remember_pseudonyms(source: Import, members: dict[str, int]) -> None:
    """An annotator who came under a real name is then known in a pseudonymous export too. Save `source.made` after."""
    source.made["pseudonyms"] = list(members.items())
