"""The names under which members and entities appear in exports."""

import re
from collections.abc import Iterable
from hashlib import sha256

from django.db.models import Max
from django.db.models.functions import Length

from labeling.intake.pseudonyms import pseudonym_of
from labeling.models import Member, Study

_STAND_IN = re.compile(r"span-[0-9a-f]{12}")
_MOST_WORDS, _MOST_CHARACTERS = 6, 60
_MOST_OF_A_TWEET = 0.8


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


def entity_names(study: Study, *, ids_only: bool) -> dict[int, str]:
    """By id. A marked span is named by its words, so with ids only, one that quotes its tweet gets a stand-in."""
    names = dict(study.entities.values_list("pk", "name"))
    if ids_only:
        marked = study.entities.filter(matched=False).annotate(longest=Max(Length("targets__tweet__text")))
        for pk, name, longest in marked.values_list("pk", "name", "longest"):
            is_long = len(name.split()) > _MOST_WORDS or len(name) > _MOST_CHARACTERS
            if is_long or (longest is not None and len(name) >= _MOST_OF_A_TWEET * longest):
                names[pk] = stand_in_for(name)
    return names


def stand_in_for(name: str) -> str:
    return name if _STAND_IN.fullmatch(name) else "span-" + sha256(name.encode()).hexdigest()[:12]
