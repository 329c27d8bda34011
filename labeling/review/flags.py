"""Put questions before a reviewer."""

from collections.abc import Iterable

from labeling.models import Question, Study
from labeling.queue.settling import CHUNK

Flag = Question.Flag


def send_to_review(study: Study, question_ids: Iterable[int], flag: str = Flag.SENT) -> int:
    """Flag the questions, and return how many were newly flagged. A person's flag replaces the model's."""
    ids, flagged = list(question_ids), 0
    replaced = [""] if flag == Flag.DOUBTED else ["", Flag.DOUBTED]
    for start in range(0, len(ids), CHUNK):
        questions = Question.objects.included(study).filter(pk__in=ids[start : start + CHUNK], flag__in=replaced)
        with study.locked():
            flagged += questions.update(flag=flag)
    return flagged
