"""The jobs that learn. Each imports what is heavy only when it runs."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from labeling.jobs.kinds import KINDS, Progress, Queue, job_kind
from labeling.models import Job
from labeling.queue.lineup import line_up_uncertain
from labeling.studies.scheme import Scheme
from labeling.training.encoders import encoder_at_hand, encoder_source, encoder_status, fetch_encoder
from labeling.training.runs import prune_runs, record_failure

DEBOUNCE_SECONDS = 3
RETRY_SECONDS = 60
PREDICTIONS_KEPT = timedelta(days=1)


@job_kind("train", "Train the model", queue=Queue.LEARNING, debounce=DEBOUNCE_SECONDS, clean_up=record_failure)
def train(job: Job, progress: Progress) -> dict[str, int | None]:
    """Learns from what is embedded by now. With `wait`, it first embeds the labelled rows and the working set."""
    study = job.study
    if not (study.votes.exists() or study.decisions.exists() or study.runs.exists()):
        return {"run": None}

    from labeling.training.embedding import embed_urgent_rows
    from labeling.training.material import gather, labelled_levels
    from labeling.training.retraining import retrain
    from labeling.training.vectors import drop_erased

    drop_erased(study)
    labels = Scheme(study).labels
    levels = labelled_levels(study, labels)
    if not levels:
        # The labels were taken back, as by undoing an import, and so is what was learned from them.
        prune_runs(study, keep=0)
        line_up_uncertain(study, [], 0)
        return {"run": None}
    if job.params.get("wait") and (encoder := fetch_encoder(study, progress)):
        embed_urgent_rows(study, levels, encoder, progress)
    encoder = encoder_at_hand(study, progress)
    progress("Reading the labels")
    materials = [gather(study, labelled, encoder) for labelled in levels]
    _keep_embedding(job, any(material.needs_planning for material in materials))
    return {"run": retrain(study, labels, materials, progress).number}


def _keep_embedding(job: Job, needs_planning: bool) -> None:
    study = job.study
    if not encoder_source(study.language):
        return
    is_stalled = study.chunks.filter(file="").exists() and not study.jobs.active().filter(kind=embed.name).exists()
    if needs_planning or is_stalled:
        status = encoder_status(study)
        prepare_encoder.enqueue(study, delay=RETRY_SECONDS if status and status.problem and not job.created_by else 0)


# On the general queue, so that no run waits for a download.
@job_kind("prepare-encoder", "Fetch the encoder")
def prepare_encoder(job: Job, progress: Progress) -> None:
    study = job.study
    if encoder := fetch_encoder(study, progress):
        from labeling.training.embedding import plan_chunks, waiting_chunks
        from labeling.training.material import labelled_levels

        progress("Planning the chunks")
        plan_chunks(study, labelled_levels(study, Scheme(study).labels), encoder)
        (embed if waiting_chunks(study, encoder).exists() else train).enqueue(study)


@job_kind("embed", "Embed the texts", queue=Queue.LEARNING, lock="")
def embed(job: Job, progress: Progress) -> None:
    """Works through chunks until another job needs the worker. It leaves a twin, for an idle worker or for later."""
    from labeling.training.embedding import claim_chunk, fill_chunk, waiting_chunks

    study = job.study
    study.jobs.filter(kind=job.kind, state=Job.State.DONE).delete()
    encoder = fetch_encoder(study, progress)
    if encoder is None or (chunk := claim_chunk(job, encoder)) is None:
        return
    embed.enqueue(study)
    waiting = waiting_chunks(study, encoder)
    while chunk and not _sent_learning_jobs().exclude(kind=job.kind).exists():
        fill_chunk(job, chunk, encoder, progress)
        if not (waiting.filter(urgent=True) if chunk.urgent else waiting).exists():
            train.enqueue(study)
        is_another_studys_turn = _sent_learning_jobs().exclude(study=study).exists()
        chunk = None if is_another_studys_turn else claim_chunk(job, encoder)


def _sent_learning_jobs() -> QuerySet[Job]:
    kinds = [kind.name for kind in KINDS.values() if kind.queue == Queue.LEARNING]
    return Job.objects.filter(state=Job.State.QUEUED, sent_at__isnull=False, kind__in=kinds)


def _forget_texts(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(params={})
    job.study.jobs.filter(kind=job.kind, finished_at__lt=timezone.now() - PREDICTIONS_KEPT).delete()


# These two are on the general queue, so that they neither wait for a run nor hold one up.
@job_kind("predict", "Predict labels", lock="", clean_up=_forget_texts)
def predict(job: Job, progress: Progress) -> dict[str, Any]:
    from labeling.training.predicting import answer

    result = answer(job.study, job.created_by, job.params["texts"], progress)
    _forget_texts(job)
    return result


@job_kind("export-predictions", "Export the predictions")
def export_predictions(job: Job, progress: Progress) -> dict[str, Any]:
    from labeling.training.every_tweet import store_predictions

    return store_predictions(job, progress)
