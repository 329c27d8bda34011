"""A comparison runs as one job for each method. Each queues the next, so retraining gets its turn in between."""

from typing import Any

from labeling.jobs.kinds import Progress, Queue, job_kind
from labeling.models import Comparison, Job, Member


def _skip_method(job: Job) -> None:
    """One method's failure is shown in its row, and the others still run."""
    if comparison := _waiting_for(job):
        _move_on(job, comparison, obstacles=comparison.obstacles | {job.params["method"]: f"It failed. {job.error}"})


@job_kind("compare", "Comparing methods", queue=Queue.LEARNING, clean_up=_skip_method)
def compare_method(job: Job, progress: Progress) -> None:
    from labeling.compare.scoring import score_method

    if comparison := _waiting_for(job):
        _move_on(job, comparison, **score_method(comparison, job.params["method"], progress))


def queue_next(comparison: Comparison, by: Member | None) -> None:
    if comparison.pending:
        params = {"comparison": comparison.pk, "method": comparison.pending[0], "chained": True}
        compare_method.enqueue(comparison.study, by, **params)


def _waiting_for(job: Job) -> Comparison | None:
    """None if the comparison was deleted, or if an earlier attempt had stored this method's scores."""
    comparison = job.study.comparisons.filter(pk=job.params["comparison"]).first()
    return comparison if comparison and job.params["method"] in comparison.pending else None


def _move_on(job: Job, comparison: Comparison, **changes: Any) -> None:
    comparison.pending.remove(job.params["method"])
    if not comparison.pending:
        changes["inputs"] = None
    with job.study.locked():
        exists = job.study.comparisons.filter(pk=comparison.pk).update(pending=comparison.pending, **changes)
        if exists and job.params["chained"]:
            queue_next(comparison, job.created_by)
