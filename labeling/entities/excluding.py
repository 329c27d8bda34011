"""Take entities out of a study. Call these in a job with the lock "tweets"."""

from collections.abc import Sequence

from labeling.entities.catalogue import describe
from labeling.jobs.kinds import Progress
from labeling.models import Entity, Event, Member, Question, Study
from labeling.queue.settling import CHUNK, settle_all


def set_excluded(
    study: Study, entities: Sequence[Entity], excluded: bool, by: Member | None, progress: Progress
) -> None:
    """An excluded entity's targets are neither asked nor counted, and keep their votes."""
    Entity.objects.filter(pk__in=[entity.pk for entity in entities]).update(excluded=excluded)
    settle_all(study, Question.objects.filter(entity__in=entities), progress)
    Event.record(study, by, "entities", f"{'Excluded' if excluded else 'Included'} {describe(entities)}.")


def remove_entities(study: Study, entities: Sequence[Entity], by: Member | None, progress: Progress) -> None:
    """Delete those that nobody has been asked about, and exclude the rest."""
    set_excluded(study, entities, True, by, progress)
    asked = set(Question.objects.filter(entity__in=entities).exclude(route="").values_list("entity", flat=True))
    unasked = [entity for entity in entities if entity.pk not in asked]
    for done, entity in enumerate(unasked):
        progress("Deleting entities", done, len(unasked))
        while ids := list(entity.targets.values_list("pk", flat=True)[:CHUNK]):
            with study.locked():
                Question.objects.filter(pk__in=ids).delete()
        entity.delete()
    if unasked:
        Event.record(study, by, "entities", f"Deleted {describe(unasked)}.")
