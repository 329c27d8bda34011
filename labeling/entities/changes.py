"""Ask for a change to several entities at once."""

from labeling.entities.directory import Directory
from labeling.entities.tasks import change
from labeling.errors import Refusal
from labeling.models import Entity, Job, Member

ACTIONS = ("merge", "exclude", "include", "remove")


def request_change(by: Member, action: str, ids: list[int], into: str = "") -> Job:
    """A merge keeps the entity named `into`, or else the first of `ids`."""
    listed = Entity.objects.listed(by.study).in_bulk(ids)
    if not ids or not listed.keys() >= set(ids):
        raise Refusal("Choose one or more of this study's entities.")
    if action != "merge":
        return change.enqueue(by.study, by, action=action, ids=ids)
    kept = Directory(by.study).find(into) if into else listed[ids[0]]
    if kept is None:
        raise Refusal(f'There is no entity "{into}" to merge into.')
    if listed.keys() == {kept.pk}:
        raise Refusal("Choose at least two entities to merge.")
    if excluded := next((entity for entity in (kept, *listed.values()) if entity.excluded), None):
        raise Refusal(f'"{excluded}" is excluded. Include it before you merge it.')
    return change.enqueue(by.study, by, action=action, ids=ids, into=kept.pk)
