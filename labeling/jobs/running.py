"""Claim a job, run it, and record how it ended."""

import logging
import time
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from labeling.errors import Unavailable, as_refusal
from labeling.jobs.kinds import KINDS, JobKind, Progress, load_job_kinds
from labeling.jobs.pulse import PULSES, Pulse, has_died, owned
from labeling.models import Job, Member, Study

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
LOCK_POLL_SECONDS = 0.2
RETRY_DELAY = timedelta(seconds=1)
OUT_OF_TRIES = "Its process stopped, and it has no tries left. If nobody stopped it, the server may be short of memory."


def run_queued(job_id: int) -> None:
    """What a worker does with a message. A repeated message loses the claim and does nothing."""
    try:
        job = _claim(Job.objects.filter(pk=job_id, state=Job.State.QUEUED), job_id)
    except IntegrityError:
        # Another job holds the lock. This one is sent again once that has ended.
        Job.objects.filter(pk=job_id).update(sent_at=None)
        return
    if job is None:
        return
    try:
        _run(job, None)
    except Exception as error:
        if as_refusal(error) is None:
            logger.exception("%s failed in study %s", job.title, job.study.slug)


def run_now(
    kind: JobKind, study: Study, by: Member | None = None, *, show: Progress | None = None, **params: Any
) -> Any:
    """Run a job in this process, after any that holds its lock, and return its result or raise its error."""
    while (job := _start_alone(draft := kind.draft(study, by, params))) is None:
        if show:
            show("Waiting for another job in this study")
        load_job_kinds()
        recover_dead_jobs(Job.objects.filter(lock=draft.lock))
        time.sleep(LOCK_POLL_SECONDS)
    return _run(job, show)


def recover_dead_jobs(jobs: QuerySet[Job]) -> None:
    """Requeue those whose process has died, or fail them if they have no tries left."""
    for job in filter(has_died, jobs.filter(state=Job.State.RUNNING, kind__in=KINDS)):
        still_dead = owned(job).filter(heartbeat_at=job.heartbeat_at)
        if job.attempt < MAX_ATTEMPTS:
            still_dead.update(state=Job.State.QUEUED, sent_at=None)
        elif taken_over := _claim(still_dead, job.pk, tries=0):
            with Pulse(taken_over):
                _fail(taken_over, OUT_OF_TRIES)


def hand_back_jobs() -> None:
    """Requeue this process's jobs just before it stops on purpose, which does not count as a try."""
    for pulse in list(PULSES):
        _retry(pulse.job, attempt=pulse.job.attempt - 1)


def _start_alone(draft: Job) -> Job | None:
    """The row is never seen queued and this is its last try, so no worker ever takes on a command's job."""
    try:
        with transaction.atomic():
            draft.save()
            return _claim(Job.objects.filter(pk=draft.pk), draft.pk, tries=MAX_ATTEMPTS)
    except IntegrityError:
        if not Study.objects.filter(pk=draft.study_id).exists():
            raise
        return None


@transaction.atomic
def _claim(row: QuerySet[Job], job_id: int, tries: int = 1) -> Job | None:
    now = timezone.now()
    if not row.update(state=Job.State.RUNNING, attempt=F("attempt") + tries, started_at=now, heartbeat_at=now):
        return None
    job = Job.objects.select_related("study", "created_by").get(pk=job_id)
    job.revision = job.study.revision
    job.save(update_fields=["revision"])
    return job


def _run(job: Job, show: Progress | None) -> Any:
    with Pulse(job, show) as pulse:
        try:
            result = KINDS[job.kind].work(job, pulse.report)
            owned(job).update(state=Job.State.DONE, result=result, step="", finished_at=timezone.now())
            return result
        except KeyboardInterrupt:
            _fail(job, "It was stopped from the command line.")
            raise
        except Exception as error:
            refusal = as_refusal(error)
            if connection.errors_occurred and not connection.in_atomic_block:
                connection.close()
            if isinstance(refusal, Unavailable) and job.attempt < MAX_ATTEMPTS:
                _retry(job, attempt=job.attempt)
            else:
                _fail(job, str(refusal or f"{type(error).__name__}: {error}"))
            raise


def _retry(job: Job, attempt: int) -> None:
    owned(job).update(state=Job.State.QUEUED, attempt=attempt, sent_at=None, run_after=timezone.now() + RETRY_DELAY)


def _fail(job: Job, error: str) -> None:
    """Cleans up first, so that the next job to hold the lock finds nothing half done."""
    job.error = error
    try:
        if (clean_up := KINDS[job.kind].clean_up) and owned(job).exists():
            clean_up(job)
    finally:
        owned(job).update(state=Job.State.FAILED, error=error, finished_at=timezone.now())
