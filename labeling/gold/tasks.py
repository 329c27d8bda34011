from datetime import timedelta
from typing import Any

from django.utils import timezone

from labeling.gold import statistics
from labeling.gold.export import stored
from labeling.gold.export.exporting import export_as_zip
from labeling.gold.export.options import Contents, Options
from labeling.gold.export.streams import one_view
from labeling.gold.export.tables import Row
from labeling.gold.preview import SNAPSHOT, compute_preview, stored_preview
from labeling.gold.releases.making import make_release
from labeling.gold.rules import Rule
from labeling.jobs.kinds import Progress, Queue, job_kind
from labeling.models import Job, Member, Snapshot

PREVIEW_PAUSE = timedelta(seconds=30)


def current_preview(member: Member) -> tuple[Row | None, Job | None]:
    """The latest preview, if there is one yet, and the job that is bringing a large study's up to date."""
    preview, is_current = stored_preview(member.study)
    if is_current:
        return preview, None
    latest = member.study.jobs.filter(kind=preview_job.name).order_by("pk").last()
    # People may vote all the while, and the page reloads when a job ends.
    if latest and (latest.finished_at is None or timezone.now() - latest.finished_at < PREVIEW_PAUSE):
        return preview, latest
    return preview, preview_job.enqueue(member.study, member)


def start_release(member: Member, seed: int, **choices: Any) -> Job:
    Options(**choices)  # Refuses choices that conflict, while the member is still looking.
    return release_job.enqueue(member.study, member, seed=seed, **choices)


def start_statistics(member: Member, rule: Rule) -> list[Job]:
    """For each study that the member manages, unless its figures are current."""
    name = statistics.snapshot_name(rule)
    return [
        statistics_job.enqueue(manager.study, manager, rule=rule)
        for manager in statistics.managers_like(member)
        if not Snapshot.objects.filter(study=manager.study, name=name, revision=manager.study.revision).exists()
    ]


@job_kind("export", "Export")
def export_job(job: Job, progress: Progress) -> dict[str, Any]:
    assert job.created_by
    export, archive = export_as_zip(job.created_by, Options(**job.params["options"]), progress)
    with archive:
        stored.keep(job, archive)
    return {part: export.summary[part] for part in ("gold", "missing")}


@job_kind("gold-preview", "Count what each rule keeps")
def preview_job(job: Job, progress: Progress) -> None:
    Snapshot.store(job.study, SNAPSHOT, job.study.revision, compute_preview(job.study))


@job_kind("release", "Release", queue=Queue.LEARNING)
def release_job(job: Job, progress: Progress) -> dict[str, Any]:
    choices = dict(job.params)
    seed = choices.pop("seed")
    release = make_release(job.study, job.created_by, Options(contents=Contents.RELEASE, **choices), seed, progress)
    return {"number": release.number, "fingerprint": release.fingerprint}


@job_kind("statistics", "Dataset statistics", queue=Queue.LEARNING)
def statistics_job(job: Job, progress: Progress) -> None:
    rule = Rule(job.params["rule"])
    with one_view():
        tweets = statistics.gold_tweets(job.study, rule, progress)
    Snapshot.store(
        job.study, statistics.snapshot_name(rule), job.study.revision, statistics.statistics_of(tweets, progress)
    )
