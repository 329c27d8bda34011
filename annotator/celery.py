"""The Celery app. Its one task runs the job that a message names."""

from celery import Celery
from django.conf import settings
from django.db import connection
from filelock import FileLock
from kombu.transport.sqlalchemy import Transport as EmbeddedTransport

from labeling.jobs.kinds import Queue
from labeling.jobs.running import run_queued

# Celery's Django fixup would import every view to run the system checks.
app = Celery("goldfinch", broker=settings.BROKER_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    # A worker takes only what it can start, so that a second one gets its share.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_max_retries=None,
)
# Not a transport option, because this transport hands all of those on to SQLAlchemy.
EmbeddedTransport.polling_interval = 0.1


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    try:
        run_queued(job_id)
    finally:
        connection.close()


def send(job_id: int, queue: Queue) -> None:
    run_job.apply_async([job_id], queue=queue.value, retry=False)


def create_embedded_broker() -> None:
    """The embedded broker makes its tables and queues on first use, which two processes must not do at once."""
    if settings.BROKER_URL.startswith("sqla+"):
        with FileLock(settings.HOME / "broker.lock"), app.connection_for_write() as broker:
            for queue in Queue:
                app.amqp.queues[queue.value](broker.default_channel).declare()
