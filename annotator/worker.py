"""`goldfinch worker`: a Celery worker, with the threads that dispatch, sweep and prune."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

import click
import psutil
from celery import signals
from django.db import connection

from annotator.celery import app, create_embedded_broker, send
from annotator.processes import exit_with_supervisor, supervise
from annotator.pruning import prune
from labeling.jobs import dispatch
from labeling.jobs.kinds import Queue, load_job_kinds
from labeling.jobs.pulse import PULSES
from labeling.jobs.running import hand_back_jobs, recover_dead_jobs
from labeling.models import Job

logger = logging.getLogger(__name__)

THREADS = {Queue.GENERAL: 3, Queue.LEARNING: 1}
NICENESS = 10
HAND_BACK_SECONDS = 3
IDLE_SECONDS = 20
SPARE_BYTES = 15 * 2**20


@click.command()
@click.option("--queue", type=click.Choice([queue.value for queue in Queue]), help="Serve one queue. [default: both]")
def worker(queue: str | None) -> int:
    """Start the Celery workers alone."""
    if queue is None:
        connection.close()
        return supervise([["worker", "--queue", name] for name in Queue])
    exit_with_supervisor(_stop)
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: _stop())
    if hasattr(os, "nice"):
        os.nice(max(0, NICENESS - os.nice(0)))  # People who are labelling come first.
    load_job_kinds()
    create_embedded_broker()
    dispatch.forget_sent_messages()
    connection.close()
    if queue == Queue.GENERAL:
        _repeat(lambda: dispatch.send_due_jobs(send), 0.1, "send jobs", on_recovery=dispatch.forget_sent_messages)
        _repeat(_sweep, 1, "sweep jobs")
        _repeat(prune, 3600, "prune old data")
    # Threads, unlike the solo pool, leave the main thread free to hear a signal in the middle of a job.
    controller = app.WorkController(
        queues=[queue],
        pool_cls="threads",
        concurrency=THREADS[Queue(queue)],
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    threading.Thread(target=_give_memory_back, daemon=True).start()
    controller.start()
    return 1  # It returns only after an error, which Celery has logged.


def _sweep() -> None:
    recover_dead_jobs(Job.objects.all())
    dispatch.enqueue_follow_ups()


def _repeat(
    action: Callable[[], None], seconds: float, name: str, on_recovery: Callable[[], None] | None = None
) -> None:
    """Do this for ever in a thread of its own, and mention each outage once."""

    def loop() -> None:
        failing = False
        while True:
            try:
                if failing and on_recovery:
                    on_recovery()
                action()
                failing = False
            except Exception as error:
                if not failing:
                    logger.warning("Cannot %s for now, and will keep trying: %s", name, " ".join(str(error).split()))
                failing = True
                connection.close()
            time.sleep(max(seconds, 1) if failing else seconds)

    threading.Thread(target=loop, daemon=True).start()


def _stop() -> NoReturn:
    """Leave at once: writes are transactions, and the next worker runs an interrupted job again."""
    handing_back = threading.Thread(target=hand_back_jobs, daemon=True)
    handing_back.start()
    handing_back.join(HAND_BACK_SECONDS)
    os._exit(0)


def _give_memory_back() -> NoReturn:
    """Start an idle worker afresh once it has grown, which is the only way to unload libraries and models."""
    process = psutil.Process()
    limit = process.memory_info().rss + SPARE_BYTES
    active = threading.Event()
    signals.task_postrun.connect(lambda **_: active.set(), weak=False)
    active.wait()  # One that has run no job has nothing to give back.
    while active.wait(IDLE_SECONDS) or PULSES or process.memory_info().rss < limit:
        active.clear()
    # A message that arrives at this very moment is lost, and sent again when the new process starts.
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
