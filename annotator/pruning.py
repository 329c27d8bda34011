"""Delete what nobody needs any longer. Workers do this each hour."""

import os
import shutil
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.storage import default_storage
from django.db.models import Max
from django.utils import timezone

from annotator.home import scratch_folder
from annotator.storage import stored_files
from labeling.gold.export import stored as exports
from labeling.models import Import, Job, Link, Study

JOBS_KEPT = timedelta(days=30)
LEFTOVERS_KEPT = timedelta(days=1)


def prune() -> None:
    now = timezone.now()
    SessionStore.clear_expired()
    Link.objects.filter(expires_at__lt=now).delete()
    # The newest job of each kind says whether the study's figures and model are up to date.
    newest = Job.objects.values("study", "kind").annotate(newest=Max("pk")).values("newest")
    Job.objects.filter(finished_at__lt=now - JOBS_KEPT).exclude(pk__in=newest).delete()
    for study in Study.objects.all():
        exports.discard(study, older_than=exports.KEPT_FOR)
    _prune_uploads(now - LEFTOVERS_KEPT)
    _prune_scratch((now - LEFTOVERS_KEPT).timestamp())


def _prune_uploads(before: datetime) -> None:
    """Those that no import names, because the server stopped or the disk filled as they arrived."""
    named = {name for uploads in Import.objects.values_list("uploads", flat=True) for name in uploads}
    for name in set(stored_files("imports/")) - named:
        if default_storage.get_modified_time(name) < before:
            default_storage.delete(name)


def _prune_scratch(before: float) -> None:
    """What killed jobs, backups and restores left behind."""
    for lock_file in settings.HOME.glob("running/*.lock"):
        if lock_file.stat().st_mtime < before:
            lock_file.unlink(missing_ok=True)
    for leftover in scratch_folder().iterdir():
        with suppress(FileNotFoundError):  # Its job has just ended.
            if leftover.stat().st_mtime < before:
                (shutil.rmtree if leftover.is_dir() else os.unlink)(leftover)
