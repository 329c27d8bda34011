"""The Celery app. Its one task runs the job that a message names."""

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from kombu.transport.sqlalchemy import Transport as EmbeddedTransport

from labeling.jobs.kinds import Queue
from labeling.jobs.running import run_queued

app = Celery("goldfinch", broker=settings.BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    # A worker takes only what it can start, so that a second one gets its share.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_max_retries=None,
)
# Not a transport option, because this transport hands all of those on to SQLAlchemy.
EmbeddedTransport.polling_interval = 0.1


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    close_old_connections()
    run_queued(job_id)


def send(job_id: int, queue: Queue) -> None:
    run_job.apply_async([job_id], queue=queue.value, retry=False)
