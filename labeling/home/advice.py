"""The next useful step for a manager."""

from collections.abc import Iterator
from typing import NamedTuple

from labeling.home.progress import Progress
from labeling.models import Member

ENOUGH_TO_REVIEW = 20


class Step(NamedTuple):
    page: str
    action: str
    why: str


def next_steps(member: Member, progress: Progress, team: int, verdict: str) -> Iterator[Step]:
    """Every step that applies, most useful first."""
    study, is_labelled = member.study, progress.is_labelled
    if not progress.tweets:
        yield Step("imports", "Import tweets", "Start with a file of tweets: CSV, Excel, JSON, or an X archive.")
    if study.asks_targets and not is_labelled and not study.entities.exists():
        yield Step("entities", "Add entities", "Targets come from a list of entities. Goldfinch can propose one.")
    if team < study.overlap and not is_labelled:
        yield Step(
            "people",
            "Invite annotators",
            f"The overlap of {study.overlap} exceeds the team of {team}, so no question can get all its votes. "
            "Invite more people, or lower the overlap in the settings.",
        )
    if verdict == "low":
        yield Step("agreement", "See where people differ", "Agreement is low. Clearer guidelines help most when early.")
    if progress.disputed >= ENOUGH_TO_REVIEW or (progress.disputed and not progress.under_way):
        yield Step("review", "Review disputes", "Unanimous gold leaves out each disputed question until it is decided.")
    if progress.tweets and not is_labelled and member.is_labelling:
        yield Step("label", "Label tweets", "One key for each answer. Agreement and the model follow as votes arrive.")
    if progress.finished:
        yield Step("gold", "Export gold", "Download what is finished, or freeze it as a numbered release.")
