"""Zips as HTTP responses, for pages and the API alike."""

from dataclasses import asdict
from typing import IO

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404

from labeling.gold.export.exporting import export_as_zip
from labeling.gold.export.options import Contents, Format, Options
from labeling.gold.export.stored import open_export
from labeling.gold.releases.making import open_release
from labeling.gold.tasks import export_job
from labeling.jobs.kinds import silently
from labeling.models import Job, Member, Release

# As many tweets, votes and decisions as a request has time to write. A workbook is ten times slower.
SMALL_EXPORT, SMALL_WORKBOOK = 50_000, 5000


def download_or_job(member: Member, options: Options) -> FileResponse | Job:
    """A small export is written at once, and a large one by a worker."""
    if not _is_small(member, options):
        # Naming the member keeps two managers from sharing one job, which would reveal the votes to only one.
        return export_job.enqueue(member.study, member, options=asdict(options), member=member.pk)
    _, archive = export_as_zip(member, options, silently)
    return _export_response(member, options, archive)


def exports_of(member: Member) -> QuerySet[Job]:
    return Job.objects.filter(study=member.study, kind=export_job.name, created_by=member)


def download_export(member: Member, job_id: int) -> FileResponse:
    job = get_object_or_404(exports_of(member), pk=job_id)
    return _export_response(member, Options(**job.params["options"]), open_export(job))


def release_or_404(member: Member, number: int) -> Release:
    return get_object_or_404(Release.objects.kept(), study=member.study, number=number)


def download_release(member: Member, number: int) -> FileResponse:
    archive = open_release(release_or_404(member, number), member)
    return FileResponse(archive, as_attachment=True, filename=f"{member.study.slug}-release-{number}.zip")


def _export_response(member: Member, options: Options, archive: IO[bytes]) -> FileResponse:
    name = "-".join([member.study.slug, options.rule, options.format, *["ids-only"] * options.ids_only])
    return FileResponse(archive, as_attachment=True, filename=f"{name}.zip")


def _is_small(member: Member, options: Options) -> bool:
    study, limit = member.study, SMALL_WORKBOOK if options.format == Format.XLSX else SMALL_EXPORT
    tables = [study.votes.values("pk"), study.decisions.values("pk")]
    if options.contents == Contents.ALL:
        tables.append(study.tweets.values("pk"))
    return sum(rows[: limit + 1].count() for rows in tables) <= limit
