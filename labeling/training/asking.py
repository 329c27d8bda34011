"""What a manager asks of the model, from a page or through the API."""

from collections.abc import Sequence
from typing import Any

from labeling.models import Job, Member
from labeling.training import tasks
from labeling.training.levels import Level
from labeling.training.runs import require_model

MAX_TEXTS = 1000
MAX_TEXT_LENGTH = 10_000


def ask_for_predictions(member: Member, texts: Sequence[dict[str, Any]]) -> Job:
    """Each has a `text` and, for a target, its name as `target` and its `spans`."""
    items = [{"target": "", "spans": []} | item for item in texts]
    require_model(member.study, {Level.TARGET if item["target"] else Level.TWEET for item in items})
    # With the asker among the parameters, two managers never share a job.
    return tasks.predict.enqueue(member.study, member, texts=items, asker=member.pk)
