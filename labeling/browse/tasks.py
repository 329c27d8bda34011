from labeling.jobs.kinds import Progress, job_kind
from labeling.models import Job
from labeling.queue.starting import catch_up


@job_kind("catch-up", "Recounting the sample", lock="tweets")
def catch_up_later(job: Job, progress: Progress) -> None:
    catch_up(job.study)


@job_kind("index", "Indexing tweets for search", lock="tweets")
def build_index(job: Job, progress: Progress) -> None:
    # Imported here, so that an idle worker does without numpy.
    from labeling.browse.index import index_import, unindexed_imports

    for source in unindexed_imports(job.study):
        index_import(source, progress)
