from labeling.jobs.kinds import Progress, job_kind
from labeling.models import Job
from labeling.queue.starting import catch_up


@job_kind("catch-up", "Recounting the sample", lock="tweets")
def catch_up_later(job: Job, progress: Progress) -> None:
    catch_up(job.study)
