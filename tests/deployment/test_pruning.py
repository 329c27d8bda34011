import os
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from annotator.home import scratch_folder
from annotator.pruning import prune
from annotator.storage import stored_files
from labeling.models import Job, Link

LONG_AGO = timezone.now() - timedelta(days=40)
TOMORROW = timezone.now() + timedelta(days=1)


def test_old_jobs_go_but_the_newest_of_each_kind_and_unfinished_ones_stay(study):
    _, waiting, recent, newest = (
        Job.objects.create(study=study, kind="train", finished_at=finished_at)
        for finished_at in (LONG_AGO, None, timezone.now(), LONG_AGO)
    )
    prune()
    assert set(Job.objects.all()) == {waiting, recent, newest}


def test_expired_sessions_and_links_go(db):
    for key, moment in (("expired", LONG_AGO), ("live", TOMORROW)):
        Session.objects.create(session_key=key, expire_date=moment)
        Link.objects.create(digest=key, expires_at=moment)
    prune()
    assert (Session.objects.get().pk, Link.objects.get().digest) == ("live", "live")


def test_only_old_exports_and_old_uploads_that_no_import_names_go(study):
    stale = ["imports/a/lost.csv", f"exports/{study.pk}/1.zip"]
    precious = ["imports/b/held.csv", f"releases/{study.pk}/1.zip", "releases/999/1.zip"]
    fresh = ["imports/c/arriving.csv", f"exports/{study.pk}/2.zip"]
    for name in stale + precious + fresh:
        default_storage.save(name, ContentFile(b"text"))
    for name in stale + precious:
        os.utime(default_storage.path(name), (LONG_AGO.timestamp(),) * 2)
    study.imports.create(uploads=["imports/b/held.csv"])
    prune()
    assert set(stored_files()) == {*precious, *fresh}


def test_old_temporary_files_and_folders_go(db, monkeypatch, tmp_path):
    monkeypatch.setenv("GOLDFINCH_HOME", str(tmp_path))
    scratch = scratch_folder()
    for age in ("old", "new"):
        (scratch / f"{age}-export").mkdir()
        (scratch / f"{age}-export" / "tweets.jsonl").touch()
        (scratch / f"{age}.upload").touch()
    for old in scratch.glob("old*"):
        os.utime(old, (LONG_AGO.timestamp(),) * 2)
    prune()
    assert {path.name for path in scratch.iterdir()} == {"new-export", "new.upload"}
