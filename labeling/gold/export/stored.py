"""The zips of large exports, kept for a day for the member who asked for them."""

from datetime import timedelta
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.http import Http404
from django.utils import timezone

from labeling.models import Job, Study

KEPT_FOR = timedelta(days=1)


def keep(job: Job, archive: IO[bytes]) -> None:
    discard(job.study, older_than=KEPT_FOR)
    default_storage.delete(_name(job))
    default_storage.save(_name(job), File(archive))


def is_ready(job: Job) -> bool:
    is_recent = job.finished_at is not None and timezone.now() - job.finished_at < KEPT_FOR
    return job.state == Job.State.DONE and is_recent and default_storage.exists(_name(job))


def open_export(job: Job) -> IO[bytes]:
    if not is_ready(job):
        raise Http404("This export is not finished, or is no longer kept. Follow its job, or export again.")
    return default_storage.open(_name(job))


def discard(study: Study, older_than: timedelta = timedelta()) -> None:
    folder = f"exports/{study.pk}"
    try:
        _, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in (f"{folder}/{file}" for file in files):
        if not older_than or timezone.now() - default_storage.get_modified_time(name) > older_than:
            default_storage.delete(name)


def _name(job: Job) -> str:
    return f"exports/{job.study_id}/{job.pk}.zip"
