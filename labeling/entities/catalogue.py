"""Add to the entity list and edit it. No name belongs to two entities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from labeling.entities.directory import Directory, clean_name
from labeling.entities.spelling import is_short_capitals, name_key
from labeling.errors import Refusal
from labeling.models import Entity, Event, Member, Study

MAX_ENTITIES = 20_000
MAX_ALIASES = 200
MAX_CONCEPT_LENGTH = 60
_SAVED = ["name", "concept", "aliases", "case_sensitive", "matched"]


@dataclass
class Entry:
    """An entity as someone describes it. Without `case_sensitive`, new names in short capitals are."""

    name: str
    concept: str = ""
    aliases: list[str] = field(default_factory=list)
    case_sensitive: list[str] | None = None


def add_entities(study: Study, entries: Sequence[Entry], by: Member | None) -> list[Entity]:
    """Add them all or, if one is refused, none. An entity that is already there gains the concept and aliases."""
    if len(entries) > MAX_ENTITIES:
        raise Refusal(f"A list may hold {MAX_ENTITIES:,} entities at most.")
    with study.locked():
        directory = Directory(study)
        stored = {entity.pk: _saved_values(entity) for entity in directory.entities}
        # Every name is claimed before any alias, so that the order of the rows does not hide a clash.
        entities = [_claim(directory, entry.name) for entry in entries]
        for entity, entry in zip(entities, entries, strict=True):
            entity.concept = clean_concept(entry.concept) or entity.concept
            entity.matched = True
            _set_names(directory, entity, [*entity.names, *entry.aliases])
            _set_case(entity, [entry.name, *entry.aliases], entry.case_sensitive)
        distinct = list({id(entity): entity for entity in entities}.values())
        for entity in distinct:
            if entity.pk and _saved_values(entity) != stored[entity.pk]:
                entity.save(update_fields=_SAVED)
        new = Entity.objects.bulk_create([entity for entity in distinct if not entity.pk])
        Event.record(study, by, "entities", f"Listed {describe(distinct)}; {len(new):,} new.")
    study.touch()
    return distinct


def edit_entity(entity: Entity, entry: Entry, matched: bool, by: Member) -> None:
    """A former name stays as an alias, so that its mentions and old files still lead here."""
    study = by.study
    with study.locked():
        former = entity.name
        _set_names(Directory(study), entity, [entry.name, *entry.aliases, former])
        _set_case(entity, entity.names, entry.case_sensitive)
        entity.concept, entity.matched = clean_concept(entry.concept), matched
        entity.save(update_fields=_SAVED)
        change = f'Edited "{former}".' if former == entity.name else f'Renamed "{former}" to "{entity}".'
        Event.record(study, by, "entities", change)
        study.touch()


def describe(entities: Sequence[Entity]) -> str:
    return ", ".join(f'"{entity}"' for entity in entities) if 0 < len(entities) <= 5 else f"{len(entities):,} entities"


def distinct_names(names: Iterable[str]) -> list[str]:
    """The first spelling of each."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name_key(name), name)
    return list(spellings.values())


def _saved_values(entity: Entity) -> list[object]:
    return [getattr(entity, name) for name in _SAVED]


def _claim(directory: Directory, name: str) -> Entity:
    name = clean_name(name)
    entity = directory.find(name)
    if entity is None:
        entity = Entity(study=directory.study, name=name, case_sensitive=[name] if is_short_capitals(name) else [])
        directory.register(entity)
    elif not entity.matched and is_short_capitals(name) and name_key(name) == name_key(entity.name):
        # A file of labels wrote it "us", which must not be searched for.
        entity.name, entity.case_sensitive = name, [*entity.case_sensitive, name]
    return entity


def _set_names(directory: Directory, entity: Entity, given: list[str]) -> None:
    names = distinct_names(map(clean_name, given))
    if len(names) - 1 > max(MAX_ALIASES, len(entity.aliases)):
        raise Refusal(f'"{entity}" may have {MAX_ALIASES} aliases at most.')
    for name in names:
        if (owner := directory.find(name)) and owner != entity:
            raise Refusal(f'"{name}" cannot name both "{owner}" and "{entity}". Drop it from one, or merge the two.')
    entity.case_sensitive = [
        name for name in names if (name in entity.case_sensitive if name in entity.names else is_short_capitals(name))
    ]
    entity.name, *entity.aliases = names
    directory.register(entity)


def _set_case(entity: Entity, names: list[str], case_sensitive: list[str] | None) -> None:
    """Of these names, exactly those in `case_sensitive` become so."""
    if case_sensitive is None:
        return
    wanted = set(map(name_key, case_sensitive))
    if strays := wanted - set(map(name_key, entity.names)):
        raise Refusal(f'"{min(strays)}" is marked as case-sensitive, but is not a name or alias of "{entity}".')
    kept = set(map(name_key, entity.case_sensitive)) - set(map(name_key, names))
    entity.case_sensitive = [name for name in entity.names if name_key(name) in wanted | kept]


def clean_concept(concept: str) -> str:
    concept = " ".join(concept.replace("\0", " ").split())
    if len(concept) > MAX_CONCEPT_LENGTH:
        raise Refusal(f"A concept may have {MAX_CONCEPT_LENGTH} characters at most.")
    return concept
