"""The labels, entities, annotators, guidelines and settings that an export's rows refer to."""

from typing import Any

from django.db.models import Model

from labeling.entities.directory import Directory
from labeling.gold.export.pseudonyms import stand_in_for
from labeling.gold.export.tables import Row
from labeling.intake.pseudonyms import members_by_pseudonym, remember_pseudonyms
from labeling.intake.removal import ERASED
from labeling.models import NOT_THIS_ENTITY, Entity, Guidelines, Import, Label, Member
from labeling.studies.guidelines import default_guidelines
from labeling.studies.lifecycle import change_study
from labeling.studies.scheme import Scheme, check_names


class Frame:
    """Ids by the export's names. What is missing is added, and goes again if the import fails or is undone.

    Only a study without tweets takes over the export's scheme and settings, and only once every row is in.
    """

    def __init__(self, source: Import, summary: Row) -> None:
        self.source, self.study, self.summary = source, source.study, summary
        self.is_fresh = not self.study.tweets.exclude(source__name=ERASED).exists()
        self.had_entities = self.study.entities.exists()
        # Then a question that was complete is closed, so that it keeps its gold.
        self.wants_more_votes = not self.is_fresh and (
            any(getattr(self.study, name) > summary["settings"].get(name, 0) for name in ("overlap", "max_votes"))
            or self.study.votes_on_demand < summary["settings"].get("votes_on_demand", False)
        )
        check_names(label["name"] for label in summary["labels"] if not label.get("retired"))
        with self.study.locked():
            self._own_labels = self._labels()
            self.labels: dict[str, int | None] = {**self._own_labels, NOT_THIS_ENTITY: None}
            self.entities = self._entities()
            self.annotators = self._annotators()
            source.save(update_fields=["made"])
        own = dict(self.study.guidelines.values_list("text", "version"))
        self._takes_guidelines = self.is_fresh and list(own) == [default_guidelines()] and bool(summary["guidelines"])
        self.versions = {
            str(given["version"]): given["version"] if self._takes_guidelines else own.get(given["text"])
            for given in summary["guidelines"]
        }

    def adopt(self) -> None:
        if not self.is_fresh:
            return
        with self.study.locked():
            change_study(self.study, self.source.created_by, **self.summary["settings"])
            self.study.draw = self.summary["draw"]
            self.study.served = self.source.tweets.filter(started=True).count()
            self.study.save(update_fields=["draw", "served"])
            self.study.labels.exclude(pk__in=self._own_labels.values()).delete()
            for position, label in enumerate(self.summary["labels"]):
                Label.objects.filter(pk=self._own_labels[label["name"]]).update(position=position, **label)
            if self._takes_guidelines:
                self.study.guidelines.all().delete()
                Guidelines.objects.bulk_create(Guidelines(study=self.study, **g) for g in self.summary["guidelines"])

    def _labels(self) -> dict[str, int]:
        scheme = Scheme(self.study)
        ids: dict[str, int] = {}
        for position, given in enumerate(self.summary["labels"], len(scheme.labels)):
            label = scheme.find(given["name"])
            if label is None or label.pk in ids.values():
                ids[given["name"]] = self._add("labels", Label, position=position, **given)
            else:
                ids[given["name"]] = label.pk
        return ids

    def _entities(self) -> dict[str, int | None]:
        directory, ids = Directory(self.study), {}
        by_name = {name: one for one in directory.entities for name in (stand_in_for(one.name), one.name)}
        for given in self.summary["entities"]:
            # One that is matched would have to be searched for in the study's own tweets too.
            fields = given if self.is_fresh else given | {"matched": False}
            entity = by_name.get(given["name"]) or directory.find(given["name"])
            ids[given["name"]] = entity.pk if entity else self._add("entities", Entity, **fields)
        return {**ids, "": None}

    def _annotators(self) -> dict[str, int]:
        """A pseudonym also finds the member that it was made from, so a study's own export adds nothing to it."""
        by_pseudonym = members_by_pseudonym(self.study)
        imported = dict(self.study.members.filter(user=None).values_list("name", "pk"))
        ids = {
            given["name"]: by_pseudonym.get(given["pseudonym"])
            or imported.get(given["name"])
            or self._add("members", Member, **{field: given[field] for field in ("name", "set_aside", "simulated")})
            for given in self.summary["annotators"]
        }
        remember_pseudonyms(self.source, {one["pseudonym"]: ids[one["name"]] for one in self.summary["annotators"]})
        return ids

    def _add(self, kind: str, model: type[Model], **fields: Any) -> int:
        pk = model._default_manager.create(study=self.study, **fields).pk
        self.source.made.setdefault(kind, []).append(pk)
        return pk
