"""Importing and undoing, as jobs. Both may be cut short at any point and run again."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from labeling.entities.drawing import clear_draw
from labeling.entities.tasks import match
from labeling.errors import Conflict, Refusal
from labeling.intake import finishing, removal, uploads
from labeling.intake.loading import load
from labeling.jobs.kinds import Progress, job_kind, silently
from labeling.models import Event, Import, Job, Member
from labeling.models.bulk import room_for_bulk_work
from labeling.reading.archives import unpacked
from labeling.reading.choices import Choices

State = Import.State


def start_import(source: Import, by: Member, choices: Choices) -> Job:
    with source.study.locked():
        waiting = Import.objects.filter(pk=source.pk, state__in=uploads.WAITING)
        if not waiting.update(state=State.LOADING, choices=asdict(choices), error=""):
            raise Conflict("This import has already started.")
        return _hand_over(source, import_files.enqueue(source.study, by, source=source.pk))


def start_undo(source: Import, by: Member) -> Job:
    if source.state in uploads.WAITING or (source.job and source.job.is_active):
        raise Conflict("Only an import that has ended can be undone.")
    removal.check_undoable(source)
    return _hand_over(source, undo_import.enqueue(source.study, by, source=source.pk))


def _hand_over(source: Import, job: Job) -> Job:
    Import.objects.filter(pk=source.pk).update(job=job)
    source.refresh_from_db()
    return job


def _give_up(job: Job) -> None:
    source = job.study.imports.filter(pk=job.params["source"], state=State.LOADING).first()
    if source is None:
        return
    removal.remove_rows(source, silently)
    if source.uploads:
        Import.objects.filter(pk=source.pk).update(state=State.FAILED, error=job.error)
    else:
        source.delete()


@job_kind("import", "Import", lock="tweets", clean_up=_give_up)
@room_for_bulk_work()
def import_files(job: Job, progress: Progress) -> dict[str, Any]:
    """A command passes `paths`; otherwise the files are the import's uploads."""
    source = _source_of(job)
    _hand_over(source, job)
    if source.state == State.LOADING:
        _remove_leftovers(job, progress)
        source.refresh_from_db()
        paths = job.params.get("paths")
        with unpacked(map(Path, paths)) if paths else uploads.files_of(source) as files:
            report = load(source, files, progress, is_new_study=job.params.get("is_new_study", False))
        progress("Finishing")
        finishing.show(source, report)
    uploads.delete_files(source)
    finishing.follow_up(source, progress)
    return source.report


@job_kind("undo-import", "Undo the import", lock="tweets")
@room_for_bulk_work()
def undo_import(job: Job, progress: Progress) -> None:
    source = _source_of(job)
    removal.hide(source)
    removal.remove_rows(source, progress)
    if job.study.draw and not job.study.tweets.filter(drawn=True).exists():
        clear_draw(job.study, job.created_by)
    # Its targets on tweets that stay may have stood where the entity list finds one.
    match.enqueue(job.study, job.created_by)
    Event.record(job.study, job.created_by, "imports", f"Undid the import of {source.name}.")
    source.delete()


def _source_of(job: Job) -> Import:
    source = job.study.imports.filter(pk=job.params["source"]).first()
    if source is None:
        raise Refusal("That import is no longer there.")
    return source


def _remove_leftovers(job: Job, progress: Progress) -> None:
    """This job holds the lock, so any hidden row was left by one that died, and would pass for already there."""
    for source in job.study.imports.unfinished():
        if any(rows.exists() for rows in (source.tweets, source.questions, source.votes, source.decisions)):
            removal.remove_rows(source, progress)
        source.left_out.all().delete()
