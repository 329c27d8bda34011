"""What the workers are doing for a study's model at this moment."""

from dataclasses import dataclass

from labeling.models import Job, Study
from labeling.training import tasks
from labeling.training.encoders import embedding_progress


@dataclass(frozen=True)
class Activity:
    # Training or fetching the encoder, while they run; any of the jobs, if it failed.
    jobs: list[Job]
    chunks_done: int
    chunks: int

    @property
    def is_embedding(self) -> bool:
        return self.chunks_done < self.chunks


def activity_in(study: Study) -> Activity:
    train, prepare, embed = (
        study.jobs.filter(kind=kind.name).defer("result").order_by("pk").last()
        for kind in (tasks.train, tasks.prepare_encoder, tasks.embed)
    )
    # A failed run is shown from its own row, which outlives the job's.
    jobs = [train] if train and train.is_active else []
    jobs += [prepare] if prepare and prepare.state in (Job.State.RUNNING, Job.State.FAILED) else []
    jobs += [embed] if embed and embed.state == Job.State.FAILED else []
    return Activity(jobs, *embedding_progress(study))
