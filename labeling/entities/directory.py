"""Look entities up by any of their names."""

from labeling.entities.spelling import bare_key, is_short_capitals, name_key
from labeling.errors import Refusal
from labeling.models import Entity, Study

MAX_NAME_LENGTH = 200


def clean_name(name: str) -> str:
    name = " ".join(name.replace("\0", " ").split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal(f"An entity's name or alias needs between 1 and {MAX_NAME_LENGTH} characters.")
    return name


class Directory:
    """A study's entities, excluded ones too, read once."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.entities = list(Entity.objects.listed(study).order_by("pk"))
        self._by_key: dict[str, Entity] = {}
        for entity in self.entities:
            self.register(entity)

    def register(self, entity: Entity) -> None:
        for alias in entity.aliases:
            self._by_key.setdefault(name_key(alias), entity)
        self._by_key[name_key(entity.name)] = entity

    def find(self, name: str) -> Entity | None:
        return self._by_key.get(name_key(name))

    def find_tag(self, tag: str) -> Entity | None:
        """The entity that a hashtag or handle spells in one word."""
        key = bare_key(tag)
        return next((entity for name, entity in self._by_key.items() if bare_key(name) == key), None)

    def resolve(self, name: str) -> Entity:
        """The entity with this name or alias. A new one is not searched for in other tweets."""
        if entity := self.find(name):
            return entity
        name = clean_name(name)
        defaults = {"matched": False, "case_sensitive": [name] if is_short_capitals(name) else []}
        entity, _ = Entity.objects.get_or_create(study=self.study, name=name, merged=False, defaults=defaults)
        self.register(entity)
        return entity
