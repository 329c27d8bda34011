"""Starting a comparison, for the workers or in this process."""

from collections.abc import Sequence

from labeling.compare.held_out import HeldOut
from labeling.compare.planning import plan_comparison
from labeling.compare.tasks import compare_method, queue_next
from labeling.errors import Conflict
from labeling.jobs.kinds import Progress
from labeling.jobs.running import run_now
from labeling.models import Comparison, Job, Member, Study


def start_comparison(
    member: Member, names: Sequence[str], shares: Sequence[float], tests: Sequence[HeldOut]
) -> Comparison:
    if running_job(member.study):
        raise Conflict("A comparison is already running in this study. Wait for it, or stop it.")
    comparison = plan_comparison(member.study, names, shares, tests)
    queue_next(comparison, member)
    return comparison


def running_job(study: Study) -> Job | None:
    """The job of a comparison that is under way. A deleted comparison's last job may outlive it by a little."""
    jobs = list(study.jobs.active().filter(kind=compare_method.name).order_by("pk"))
    alive = set(
        study.comparisons.filter(pk__in=[job.params["comparison"] for job in jobs]).values_list("pk", flat=True)
    )
    return next((job for job in jobs if job.params["comparison"] in alive), None)


def run_comparison(comparison: Comparison, show: Progress) -> Comparison:
    """Run it to its end here. If that fails or is stopped, the scores so far stay."""
    stored = Comparison.objects.filter(pk=comparison.pk)
    try:
        for name in comparison.pending:
            run_now(compare_method, comparison.study, show=show, comparison=comparison.pk, method=name, chained=False)
    finally:
        stored.update(pending=[], inputs=None)
    if finished := stored.first():
        return finished
    raise Conflict("A manager stopped this comparison.")
