from django.db.models import QuerySet

from labeling.jobs.kinds import Progress, job_kind, silently
from labeling.models import Job, Question, Study
from labeling.queue.settling import CHUNK, settle_all
from labeling.queue.starting import catch_up

QUICK_ENOUGH = 4 * CHUNK


def refresh_queue(study: Study, *, unfinished_only: bool = False) -> None:
    """Settle the questions again after a change to the team or the settings: at once if few, else in a job."""
    if _affected(study, unfinished_only)[QUICK_ENOUGH:].exists():
        resettle.enqueue(study, unfinished_only=unfinished_only)
    else:
        _refresh(study, unfinished_only, silently)


@job_kind("resettle", "Update the queue")
def resettle(job: Job, progress: Progress) -> None:
    _refresh(job.study, job.params["unfinished_only"], progress)


def _refresh(study: Study, unfinished_only: bool, progress: Progress) -> None:
    settle_all(study, _affected(study, unfinished_only), progress)
    if not unfinished_only:
        catch_up(study)


def _affected(study: Study, unfinished_only: bool) -> QuerySet[Question]:
    questions = Question.objects.visible(study)
    if unfinished_only:
        # By their slots and not their state, since a decided question goes on collecting votes.
        return questions.filter(pk__in=study.slots.filter(free_from__isnull=False).values("question"))
    return questions.exclude(state=Question.State.WAITING)
