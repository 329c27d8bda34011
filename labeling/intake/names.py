"""The labels, entities and annotators that a file names, added to the study as they turn up."""

from labeling.models import NOT_THIS_ENTITY, Entity, Import, Member
from labeling.studies.scheme import Scheme, add_label, label_key


class Names:
    def __init__(self, source: Import) -> None:
        self.source, self.study = source, source.study
        self._scheme = Scheme(self.study)
        self._labels: dict[str, int | None] = {NOT_THIS_ENTITY: None}
        self._entities = {label_key(name): pk for name, pk in self.study.entities.values_list("name", "pk")}
        imported = self.study.members.filter(user=None)
        self._annotators = {name.casefold(): pk for name, pk in imported.values_list("name", "pk")}

    def label(self, name: str) -> int | None:
        if name not in self._labels:
            label = self._scheme.find(name)
            if label is None:
                label = add_label(self.study, name, self.source.created_by)
                self._made("labels", label.pk)
            self._labels[name] = label.pk
        return self._labels[name]

    def entity(self, name: str, concept: str) -> int:
        key = label_key(name)
        if key not in self._entities:
            entity, is_new = Entity.objects.get_or_create(study=self.study, name=name, defaults={"concept": concept})
            self._entities[key] = self._made("entities", entity.pk) if is_new else entity.pk
        return self._entities[key]

    def annotator(self, name: str) -> int:
        """An identity of this study alone, never the account of the same name."""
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
