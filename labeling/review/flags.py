"""Put questions before a reviewer."""

from collections.abc import Iterable

from labeling.models import Question, Study
from labeling.models.bulk import chunks
from labeling.queue.settling import CHUNK

Flag = Question.Flag


def send_to_review(study: Study, question_ids: Iterable[int], flag: str = Flag.SENT) -> int:
    """Flag the questions, and return how many were newly flagged. A person's flag replaces the model's."""
    flagged = 0
    replaced = [""] if flag == Flag.DOUBTED else ["", Flag.DOUBTED]
    for ids in chunks(question_ids, CHUNK):
        questions = Question.objects.included(study).filter(pk__in=ids, flag__in=replaced)
        with study.locked():
            flagged += questions.update(flag=flag)
    return flagged
