"""Ask for the predictions on every tweet, and hand them only to those who have stopped labelling for them."""

from django.core.files.storage import default_storage
from django.http import FileResponse

from labeling.errors import Conflict, Forbidden, Refusal
from labeling.models import Event, Job, Member, Study
from labeling.queue.blindness import reveal_every_tweet
from labeling.training.runs import require_model
from labeling.training.tasks import export_predictions


def start_export(member: Member, *, confirmed: bool) -> Job:
    require_model(member.study)
    if not confirmed:
        raise Refusal("Whoever holds the model's labels no longer labels these tweets. Confirm that you will stop.")
    reveal_every_tweet(member)
    Event.record(member.study, member, "export", "Asked for the model's predictions on every tweet.")
    return export_predictions.enqueue(member.study, member, through=member.unblinded_through)


def latest_export(study: Study) -> Job | None:
    return study.jobs.filter(kind=export_predictions.name).order_by("pk").last()


def is_ready(job: Job) -> bool:
    return job.state == Job.State.DONE and default_storage.exists(file_of(job))


def may_download(member: Member, job: Job) -> bool:
    return member.unblinded_through >= job.params["through"]


def download(member: Member) -> FileResponse:
    job = latest_export(member.study)
    if job is None or not is_ready(job):
        raise Conflict("No export of the predictions is ready. Start one, and wait for its job.")
    if not may_download(member, job):
        raise Forbidden("These predictions cover tweets that you may still label. Start an export of your own.")
    name = f"{member.study.slug}-model-predictions.csv"
    return FileResponse(default_storage.open(file_of(job)), as_attachment=True, filename=name, content_type="text/csv")


def forget(study: Study) -> None:
    """Delete the stored exports, which hold copies of the texts."""
    for job in study.jobs.filter(kind=export_predictions.name).defer("result"):
        default_storage.delete(file_of(job))


def file_of(job: Job) -> str:
    return f"predictions/{job.study_id}/{job.pk}.csv"
