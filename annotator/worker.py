"""`goldfinch worker`: a Celery worker, with the thread that dispatches and sweeps jobs."""

import importlib.util
import itertools
import logging
import os
import pkgutil
import sys
import threading
import time

import click
from celery import signals
from django.conf import settings
from django.db import close_old_connections
from filelock import FileLock

import labeling
from annotator.celery import app, send
from annotator.supervisor import exit_with_supervisor
from labeling.jobs import dispatch
from labeling.jobs.kinds import Queue
from labeling.jobs.running import recover_stale_jobs
from labeling.models import Job

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
TICKS_PER_SWEEP = 10
GENERAL_THREADS = 3
IDLE_SECONDS = 20
HEAVY_MODULES = {"sklearn", "ctranslate2", "pyarrow", "scipy"}


@click.command()
@click.option("--queue", type=click.Choice([queue.value for queue in Queue]), help="Serve one queue. [default: both]")
def worker(queue: str | None) -> None:
    """Start a Celery worker alone."""
    exit_with_supervisor()
    load_job_kinds()
    queues = [queue] if queue else list(Queue)
    _create_embedded_broker()
    if hasattr(os, "nice"):
        os.nice(max(0, 10 - os.nice(0)))  # People who are labelling come first.
    if Queue.GENERAL in queues:
        threading.Thread(target=_dispatch_for_ever, daemon=True).start()
    _Freshener().start()
    pool = ["--pool=solo"] if queue == Queue.LEARNING else ["--pool=threads", f"--concurrency={GENERAL_THREADS}"]
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    os.environ.update(CELERY_SKIP_CHECKS="1", C_FORCE_ROOT="1")
    app.worker_main(["--quiet", "worker", f"--queues={','.join(queues)}", *pool, *quiet])


def load_job_kinds() -> None:
    for package in pkgutil.iter_modules(labeling.__path__, "labeling."):
        if package.ispkg and importlib.util.find_spec(f"{package.name}.tasks"):
            importlib.import_module(f"{package.name}.tasks")


def _create_embedded_broker() -> None:
    """The embedded broker makes its tables and queues on first use, which two processes must not do at once."""
    if settings.BROKER_URL.startswith("sqla+"):
        with FileLock(settings.HOME / "broker.lock"), app.connection_for_write() as connection:
            for queue in Queue:
                app.amqp.queues[queue.value](connection.default_channel).declare()


def _dispatch_for_ever() -> None:
    healthy = False
    for tick in itertools.count():
        try:
            if not healthy:
                dispatch.forget_sent_messages()
            if tick % TICKS_PER_SWEEP == 0:
                recover_stale_jobs(Job.objects.all())
                dispatch.enqueue_follow_ups()
            dispatch.send_due_jobs(send)
            healthy = True
        except Exception as error:
            logger.warning("Jobs are waiting, because the broker or the database is not answering: %s", error)
            healthy = False
            close_old_connections()
            time.sleep(TICK_SECONDS * TICKS_PER_SWEEP)
        time.sleep(TICK_SECONDS)


class _Freshener(threading.Thread):
    """Starts an idle worker afresh once it has loaded models, which is the only way to give their memory back."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.running: set[str] = set()
        self.last_active = time.monotonic()
        signals.task_prerun.connect(self.on_start, weak=False)
        signals.task_postrun.connect(self.on_end, weak=False)

    def on_start(self, task_id: str, **details: object) -> None:
        self.running.add(task_id)

    def on_end(self, task_id: str, **details: object) -> None:
        self.last_active = time.monotonic()
        self.running.discard(task_id)

    def run(self) -> None:
        while self.running or time.monotonic() - self.last_active < IDLE_SECONDS or not HEAVY_MODULES & {*sys.modules}:
            time.sleep(1)
        # A message that arrives at this very moment is lost, and sent again like any other lost one.
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
