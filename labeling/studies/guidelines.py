"""Versions of a study's guidelines."""

from importlib.resources import files

from django.db.models import QuerySet

from labeling.errors import Refusal
from labeling.models import Decision, Event, Guidelines, Member, Study
from labeling.queue.blindness import reveal

MAX_LENGTH = 100_000


def default_guidelines() -> str:
    return files(__package__).joinpath("default_guidelines.md").read_text(encoding="utf-8")


def revise_guidelines(by: Member, text: str) -> Guidelines:
    """Publish the text as a new version, unless it is the present one."""
    text = text.replace("\r\n", "\n").strip()
    if not 0 < len(text) <= MAX_LENGTH:
        raise Refusal(f"Guidelines need between 1 and {MAX_LENGTH:,} characters.")
    with by.study.locked():
        latest = by.study.guidelines.latest()
        if text == latest.text.strip():
            return latest
        Event.record(by.study, by, "settings", f"Published version {latest.version + 1} of the guidelines.")
        return by.study.guidelines.create(version=latest.version + 1, text=text, author=by.name)


def examples_of(study: Study) -> QuerySet[Decision]:
    """The decisions that reviewers have made part of the guidelines."""
    examples = Decision.objects.standing().filter(study=study, is_example=True, question__tweet__excluded=False)
    return examples.select_related("label", "question__tweet", "question__entity").order_by("pk")


def show_examples(member: Member) -> list[Decision]:
    """Whoever has been shown an example stays locked out of its question when it is an example no longer."""
    examples = list(examples_of(member.study))
    reveal(member, [example.question_id for example in examples])
    return examples
