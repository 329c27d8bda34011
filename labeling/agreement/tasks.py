from labeling.jobs.kinds import Progress, job_kind
from labeling.models import Job


@job_kind("agreement", "Measure agreement", debounce=10)
def measure_agreement(job: Job, progress: Progress) -> None:
    from labeling.agreement.headline import current_headline
    from labeling.agreement.stored import HEADLINE, store

    store(job.study, HEADLINE, job.revision, current_headline(job.study))
