"""Delete what nobody needs any longer. Workers do this each hour."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Max
from django.utils import timezone

from labeling.models import Job, Link

JOBS_KEPT = timedelta(days=30)
SCRATCH_KEPT = timedelta(days=1)


def prune() -> None:
    now = timezone.now()
    SessionStore.clear_expired()
    Link.objects.filter(expires_at__lt=now).delete()
    # The newest job of each kind says whether the study's figures and model are up to date.
    newest = Job.objects.values("study", "kind").annotate(newest=Max("pk")).values("newest")
    Job.objects.filter(finished_at__lt=now - JOBS_KEPT).exclude(pk__in=newest).delete()
    _prune_scratch((now - SCRATCH_KEPT).timestamp())


def _prune_scratch(before: float) -> None:
    """What killed jobs, backups and restores left behind."""
    for lock_file in settings.HOME.glob("running/*.lock"):
        if lock_file.stat().st_mtime < before:
            lock_file.unlink(missing_ok=True)
    for folder in settings.HOME.glob("scratch-*"):
        if folder.stat().st_mtime < before:
            shutil.rmtree(folder)
