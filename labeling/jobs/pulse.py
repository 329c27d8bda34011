"""How others can tell that a running job is alive."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from filelock import FileLock, Timeout

from labeling.errors import Conflict
from labeling.jobs.kinds import Progress
from labeling.models import Job

HEARTBEAT_SECONDS = 0.5

# The jobs that this process is running.
PULSES: set["Pulse"] = set()


class Superseded(Conflict):
    """The job looked dead, and now belongs to another worker."""


def owned(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this run of it is the current one."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, started_at=job.started_at)


def has_died(job: Job) -> bool:
    """A death on this host shows at once, because it frees the job's lock file. Elsewhere it shows as silence."""
    assert job.heartbeat_at
    silence = (timezone.now() - job.heartbeat_at).total_seconds()
    if silence > settings.JOB_STALE_SECONDS:
        return True
    # A job that has only just been claimed may not have taken its lock yet.
    if silence < HEARTBEAT_SECONDS or not (path := _lock_path(job)).exists():
        return False
    try:
        with FileLock(path, timeout=0):
            return True
    except Timeout:
        return False


def _lock_path(job: Job) -> Path:
    return settings.HOME / "running" / f"{job.pk}-{job.started_at:%Y%m%d%H%M%S%f}.lock"


class Pulse(threading.Thread):
    """Writes a job's heartbeat and progress from a connection of its own, so reporting costs the work nothing."""

    def __init__(self, job: Job, show: Progress | None = None) -> None:
        super().__init__(daemon=True)
        self.job, self.show = job, show
        self.lock = FileLock(_lock_path(job))
        self.progress: dict[str, Any] = {}
        self.superseded = False
        self.ended = threading.Event()

    def __enter__(self) -> "Pulse":
        with suppress(OSError):  # On a full disk the heartbeat alone will do.
            self.lock.acquire()
        PULSES.add(self)
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.ended.set()
        PULSES.discard(self)
        self.lock.release()
        _lock_path(self.job).unlink(missing_ok=True)

    def report(self, step: str, done: int = 0, total: int | None = None) -> None:
        if self.superseded:
            raise Superseded("This job stalled, and another worker took it over.")
        self.progress = {"step": step, "done": done, "total": total}
        if self.show:
            self.show(step, done, total)

    def run(self) -> None:
        while not self.ended.wait(HEARTBEAT_SECONDS) and not self.superseded:
            with suppress(DatabaseError):
                self.superseded = not owned(self.job).update(heartbeat_at=timezone.now(), **self.progress)
            connection.close_if_unusable_or_obsolete()
        connection.close()
