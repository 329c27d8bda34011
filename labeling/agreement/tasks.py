from labeling.jobs.kinds import Progress, job_kind
from labeling.models import Job, Snapshot, Study


@job_kind("agreement", "Measure agreement", debounce=10)
def measure_agreement(job: Job, progress: Progress) -> None:
    # Imported here, so that an idle worker does without numpy.
    from labeling.agreement.stored import refresh

    refresh(job.study)


def catch_up_on(study: Study, snapshot: Snapshot | None) -> Job | None:
    """The job that will bring these figures up to date, or None if they are."""
    if snapshot and snapshot.revision >= study.revision:
        return None
    last = study.jobs.filter(kind=measure_agreement.name).order_by("pk").last()
    # A failure is shown, and tried again only once the study has changed.
    if last and (last.is_active or (last.state == Job.State.FAILED and last.revision == study.revision)):
        return last
    return measure_agreement.enqueue(study)
