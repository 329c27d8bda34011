"""What kinds of job there are, and how to ask for one."""

import importlib.util
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Any, Protocol

from django.utils import timezone

import labeling
from labeling.models import Job, Member, Study


class Queue(StrEnum):
    """Two queues, so that an import never waits behind training."""

    GENERAL = "general"
    LEARNING = "learning"


class Progress(Protocol):
    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None: ...


def silently(step: str, done: int = 0, total: int | None = None) -> None:
    """The progress of work that nobody is watching."""


Work = Callable[[Job, Progress], Any]


@dataclass(frozen=True)
class JobKind:
    name: str
    title: str
    work: Work
    queue: Queue
    lock: str
    debounce: float | None
    clean_up: Callable[[Job], None] | None

    def draft(self, study: Study, by: Member | None, params: dict[str, Any]) -> Job:
        lock = f"{self.lock}:{study.pk}" if self.lock else ""
        return Job(study=study, kind=self.name, title=self.title, params=params, created_by=by, lock=lock)

    def enqueue(self, study: Study, by: Member | None = None, *, delay: float = 0, **params: Any) -> Job:
        """Leave the job for a worker. An identical one that is still waiting serves, if order allows."""
        job = self.draft(study, by, params)
        job.run_after = timezone.now() + timedelta(seconds=delay)
        queued = study.jobs.filter(state=Job.State.QUEUED)
        waiting = queued.filter(kind=self.name, params=params).last()
        # Of "exclude, include, exclude", the first cannot stand for the last.
        if waiting is None or (by and job.lock and queued.filter(lock=job.lock, pk__gt=waiting.pk).exists()):
            job.save()
            return job
        study.jobs.filter(pk=waiting.pk, run_after__gt=job.run_after).update(run_after=job.run_after)
        if by:
            study.jobs.filter(pk=waiting.pk, created_by=None).update(created_by=by)
        return waiting


KINDS: dict[str, JobKind] = {}


def job_kind(
    name: str,
    title: str,
    *,
    queue: Queue = Queue.GENERAL,
    lock: str | None = None,
    debounce: float | None = None,
    clean_up: Callable[[Job], None] | None = None,
) -> Callable[[Work], JobKind]:
    """Declare a kind of job. Its work may be cut short and run again, and returns JSON.

    A study runs one job at a time for each `lock`, by default the kind's name; "" allows any number.
    With `debounce`, the job is enqueued by itself that many seconds after the study last changed.
    `clean_up` runs when the job fails for good, while it still holds the lock.
    """

    def register(work: Work) -> JobKind:
        KINDS[name] = JobKind(name, title, work, queue, name if lock is None else lock, debounce, clean_up)
        return KINDS[name]

    return register


def load_job_kinds() -> None:
    for package in pkgutil.iter_modules(labeling.__path__, "labeling."):
        if package.ispkg and importlib.util.find_spec(f"{package.name}.tasks"):
            importlib.import_module(f"{package.name}.tasks")
