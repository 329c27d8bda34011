"""Plan a study's chunks, and share them out among the workers."""

from collections.abc import Sequence

from django.db.models import QuerySet

from labeling.jobs.kinds import Progress
from labeling.models import Chunk, Job, Study
from labeling.training.encoders import embedding_progress
from labeling.training.labelled import Labelled
from labeling.training.levels import Level
from labeling.training.material import urgent_keys, uses_default_learner
from labeling.training.pool import MAX_POOL, read_pool
from labeling.training.vectors import Vectors, drop_other_encoders
from learning.encoder import Encoder


def plan_chunks(study: Study, levels: Sequence[Labelled], encoder: Encoder) -> None:
    drop_other_encoders(study, encoder)
    for labelled in levels:
        if uses_default_learner(study, labelled.level):
            vectors, pool = Vectors(study, labelled.level, encoder), read_pool(study, labelled.level, None)
            vectors.plan(urgent_keys(labelled, pool), urgent=True)
            vectors.plan(pool["key"], urgent=False)


def embed_urgent_rows(study: Study, levels: Sequence[Labelled], encoder: Encoder, progress: Progress) -> None:
    drop_other_encoders(study, encoder)
    for labelled in levels:
        if uses_default_learner(study, labelled.level):
            pool = read_pool(study, labelled.level, MAX_POOL[labelled.level])
            Vectors(study, labelled.level, encoder).add(urgent_keys(labelled, pool), progress)


def waiting_chunks(study: Study, encoder: Encoder) -> QuerySet[Chunk]:
    return study.chunks.filter(encoder_key=encoder.key, file="")


def claim_chunk(job: Job, encoder: Encoder) -> Chunk | None:
    """A chunk whose job is no longer running is free again."""
    others = Job.objects.filter(study=job.study, kind=job.kind, state=Job.State.RUNNING).exclude(pk=job.pk)
    free = waiting_chunks(job.study, encoder).exclude(job__in=others)
    while chunk := free.order_by("-urgent", "pk").first():
        if Chunk.objects.filter(pk=chunk.pk, file="", job=chunk.job_id).update(job=job):
            return chunk
    return None


def fill_chunk(job: Job, chunk: Chunk, encoder: Encoder, progress: Progress) -> None:
    step = "Labelled tweets and the working set" if chunk.urgent else "The rest of the study"
    progress(step, *embedding_progress(job.study))
    Vectors(job.study, Level(chunk.level), encoder).fill(chunk)
