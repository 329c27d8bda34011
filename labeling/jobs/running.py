"""Claim a job, run it with a heartbeat, and record how it ended."""

import logging
import threading
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from labeling.errors import Conflict, as_refusal
from labeling.jobs.kinds import KINDS, JobKind, Progress
from labeling.models import Job, Member, Study

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
HEARTBEAT_SECONDS = 0.5


class Superseded(Conflict):
    """The job looked dead, and now belongs to another worker."""


def run_queued(job_id: int) -> None:
    """What a worker does with a message. A repeated message loses the claim and does nothing."""
    job = _claim(job_id)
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
    draft = kind.draft(study, by, params)
    draft.run_after = timezone.now() + timedelta(hours=1)  # Keeps workers off it while this process waits.
    draft.save()
    try:
        while (job := _claim(draft.pk)) is None:
            if show:
                show("Waiting for another job in this study")
            recover_stale_jobs(Job.objects.filter(lock=draft.lock, kind__in=KINDS))
            time.sleep(HEARTBEAT_SECONDS)
    except KeyboardInterrupt:
        draft.delete()
        raise
    return _run(job, show)


def recover_stale_jobs(jobs: QuerySet[Job]) -> None:
    """Requeue those whose worker has gone silent, or fail them if that keeps happening."""
    silent_since = timezone.now() - timedelta(seconds=settings.JOB_STALE_SECONDS)
    for job in jobs.filter(state=Job.State.RUNNING, heartbeat_at__lt=silent_since):
        if job.attempt < MAX_ATTEMPTS:
            _owned(job).update(state=Job.State.QUEUED, sent_at=None, run_after=timezone.now())
        else:
            _fail(job, f"Its worker stopped {MAX_ATTEMPTS} times while running it. The server may be short of memory.")


def _claim(job_id: int) -> Job | None:
    now = timezone.now()
    queued = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    try:
        with transaction.atomic():
            if not queued.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now):
                return None
            job = Job.objects.select_related("study", "created_by").get(pk=job_id)
            job.revision = job.study.revision
            job.save(update_fields=["revision"])
            return job
    except IntegrityError:
        # Another job holds the lock. This one is sent again once that has ended.
        queued.update(sent_at=None)
        return None


def _owned(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)


def _run(job: Job, show: Progress | None) -> Any:
    try:
        with _Heartbeat(job, show) as heartbeat:
            result = KINDS[job.kind].work(job, heartbeat.report)
    except (Exception, KeyboardInterrupt) as error:
        _fail(job, str(as_refusal(error) or f"{type(error).__name__}: {error}"))
        raise
    _owned(job).update(state=Job.State.DONE, result=result, step="", finished_at=timezone.now())
    return result


def _fail(job: Job, error: str) -> None:
    failed = _owned(job).update(state=Job.State.FAILED, error=error, finished_at=timezone.now())
    if failed and (clean_up := KINDS[job.kind].clean_up):
        job.error = error
        clean_up(job)


class _Heartbeat(threading.Thread):
    """Writes a running job's pulse and progress from a connection of its own, so reporting costs the work nothing."""

    def __init__(self, job: Job, show: Progress | None) -> None:
        super().__init__(daemon=True)
        self.job, self.show = job, show
        self.progress: dict[str, Any] = {}
        self.superseded = False
        self.ended = threading.Event()

    def __enter__(self) -> "_Heartbeat":
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.ended.set()

    def report(self, step: str, done: int = 0, total: int | None = None) -> None:
        if self.superseded:
            raise Superseded("This job stalled, and another worker took it over.")
        self.progress = {"step": step, "done": done, "total": total}
        if self.show:
            self.show(step, done, total)

    def run(self) -> None:
        while not self.ended.wait(HEARTBEAT_SECONDS) and not self.superseded:
            with suppress(DatabaseError):
                self.superseded = not _owned(self.job).update(heartbeat_at=timezone.now(), **self.progress)
            connection.close_if_unusable_or_obsolete()
        connection.close()
