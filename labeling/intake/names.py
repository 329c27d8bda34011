"""The labels, entities and annotators that a file names, added to the study as they turn up."""

from labeling.entities.directory import Directory
from labeling.entities.matching import locate
from labeling.entities.words import Span
from labeling.intake.pseudonyms import members_by_pseudonym
from labeling.models import NOT_THIS_ENTITY, Entity, Import, Member
from labeling.studies.scheme import Scheme, add_label


class Names:
    def __init__(self, source: Import) -> None:
        self.source, self.study = source, source.study
        self._scheme = Scheme(self.study)
        self._labels: dict[str, int | None] = {NOT_THIS_ENTITY: None}
        self._directory = Directory(self.study)
        self._entities: dict[str, int] = {}
        imported = self.study.members.filter(user=None)
        self._annotators = {name.casefold(): pk for name, pk in imported.values_list("name", "pk")}
        self._annotators |= members_by_pseudonym(self.study)

    def label(self, name: str) -> int | None:
        if name not in self._labels:
            label = self._scheme.find(name)
            if label is None:
                label = add_label(self.study, name, self.source.created_by)
                self._made("labels", label.pk)
            self._labels[name] = label.pk
        return self._labels[name]

    def entity(self, name: str, concept: str) -> int:
        if name not in self._entities:
            entity = self._directory.find(name)
            if entity is None:
                entity = self._directory.resolve(name)
                self._made("entities", entity.pk)
                if concept:
                    Entity.objects.filter(pk=entity.pk).update(concept=concept)
            self._entities[name] = entity.pk
        return self._entities[name]

    def mentions(self, name: str, text: str) -> list[Span]:
        """By the aliases of the study's entity of that name."""
        entity = self._directory.find(name)
        return locate(entity, text) if entity and entity.aliases else []

    def annotator(self, name: str) -> int:
        """An identity of this study alone, never the account of the same name. A pseudonym is its member's."""
        key = name.casefold()
        if key not in self._annotators:
            self._annotators[key] = self._made("members", Member.objects.create(study=self.study, name=name).pk)
        return self._annotators[key]

    def save(self) -> None:
        """Call in the transaction that added names, so that a crash leaves none unrecorded."""
        self.source.save(update_fields=["made"])

    def _made(self, kind: str, pk: int) -> int:
        self.source.made.setdefault(kind, []).append(pk)
        return pk


def spellings_in(scheme: Scheme) -> list[str]:
    return [name for label in scheme.labels for name in (label.name, *label.former_names)]
