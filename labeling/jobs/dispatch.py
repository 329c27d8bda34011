"""Turn job rows into messages.

Only workers talk to the broker, so pages, the API and labelling go on while it is down. Any number of
dispatchers may run: a job that is sent twice is still claimed once.
"""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max, Min, Q
from django.utils import timezone

from labeling.jobs.kinds import KINDS, Queue
from labeling.models import Job, Study

# A study that never pauses still gets its follow-up jobs, after this many debounce periods.
PATIENCE = 5
# A follow-up job rests this many times as long as it ran, which leaves the processor to the annotators.
REST = 2
# Nobody asked for a follow-up job, so its row stays only while a page may still be watching it.
WATCHED = timedelta(minutes=1)


def send_due_jobs(send: Callable[[int, Queue], None]) -> None:
    now = timezone.now()
    unheard_of = Q(sent_at=None) | Q(sent_at__lt=now - timedelta(seconds=settings.JOB_STALE_SECONDS))
    ready = Job.objects.filter(state=Job.State.QUEUED, run_after__lte=now, kind__in=KINDS)
    # Sent together, a later job could win the lock: votes would be imported before their tweets.
    first_in_line = Q(lock="") | Q(pk__in=ready.values("lock").annotate(first=Min("id")).values("first"))
    due = ready.filter(unheard_of)
    held_locks = Job.objects.filter(state=Job.State.RUNNING).exclude(lock="").values("lock")
    sendable = due.filter(first_in_line).exclude(lock__in=held_locks)
    for job_id, kind in list(sendable.order_by("id").values_list("id", "kind")):
        if due.filter(pk=job_id).update(sent_at=now):
            send(job_id, KINDS[kind].queue)


def forget_sent_messages() -> None:
    """After a restart or a broker fault, messages may be gone."""
    Job.objects.filter(state=Job.State.QUEUED).update(sent_at=None)


def enqueue_follow_ups() -> None:
    """Enqueue the debounced kinds, such as retraining, for each study that has changed since they last ran."""
    now = timezone.now()
    studies = list(Study.objects.filter(revision__gt=0))
    for kind in KINDS.values():
        if kind.debounce is None:
            continue
        newest = Job.objects.filter(kind=kind.name).values("study").annotate(newest=Max("id")).values("newest")
        last_jobs = {job.study_id: job for job in Job.objects.filter(pk__in=newest).defer("result")}
        for study in studies:
            if _is_due(study, last_jobs.get(study.pk), timedelta(seconds=kind.debounce), now):
                unasked = study.jobs.filter(kind=kind.name, state=Job.State.DONE, created_by=None)
                unasked.filter(finished_at__lt=now - WATCHED).delete()
                kind.enqueue(study)


def _is_due(study: Study, last: Job | None, debounce: timedelta, now: datetime) -> bool:
    if last is None:
        return True
    if last.started_at is None or last.finished_at is None or last.revision == study.revision:
        return False
    rested = now - last.finished_at
    quiet = now - study.changed_at >= debounce
    return rested >= REST * (last.finished_at - last.started_at) and (quiet or rested >= PATIENCE * debounce)
