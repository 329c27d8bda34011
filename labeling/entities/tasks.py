from typing import Any

from labeling.entities.discovery import discover_entities
from labeling.entities.drawing import clear_draw, make_draw, plan_draw
from labeling.entities.excluding import remove_entities, set_excluded
from labeling.entities.merging import merge_entities
from labeling.entities.recipe import Recipe
from labeling.entities.targets import find_targets
from labeling.errors import Conflict
from labeling.jobs.kinds import Progress, Queue, job_kind
from labeling.models import Entity, Job
from labeling.queue.starting import catch_up


@job_kind("match", "Finding targets", lock="tweets")
def match(job: Job, progress: Progress) -> dict[str, int]:
    added = find_targets(job.study, progress)
    catch_up(job.study)
    return {"targets": added}


@job_kind("change-entities", "Changing entities", lock="tweets")
def change(job: Job, progress: Progress) -> dict[str, int]:
    study, action = job.study, job.params["action"]
    listed = Entity.objects.listed(study)
    entities = list(listed.filter(pk__in=job.params["ids"]).order_by("pk"))
    if action == "merge":
        kept = listed.filter(pk=job.params["into"]).first()
        if kept is None:
            raise Conflict("The entity to merge into has been merged or deleted in the meantime.")
        merge_entities(kept, [entity for entity in entities if entity != kept], job.created_by, progress)
    elif action == "remove":
        remove_entities(study, entities, job.created_by, progress)
    else:
        set_excluded(study, entities, action == "exclude", job.created_by, progress)
    return match.work(job, progress)


@job_kind("discover", "Discovering entities", queue=Queue.LEARNING)
def discover(job: Job, progress: Progress) -> dict[str, Any]:
    return discover_entities(job.study, job.params["sample"], job.params["use_model"], progress)


@job_kind("preview-draw", "Previewing the draw", lock="tweets")
def preview_draw(job: Job, progress: Progress) -> dict[str, Any]:
    return plan_draw(job.study, Recipe(**job.params))[1]


@job_kind("draw", "Drawing tweets", lock="tweets")
def draw(job: Job, progress: Progress) -> dict[str, Any]:
    return make_draw(job.study, Recipe(**job.params), job.created_by)


@job_kind("clear-draw", "Clearing the draw", lock="tweets")
def undraw(job: Job, progress: Progress) -> None:
    clear_draw(job.study, job.created_by)
