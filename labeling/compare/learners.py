"""The learners that a study can compare and use."""

from dataclasses import dataclass

from labeling.errors import Refusal
from labeling.models import Member, Study
from labeling.studies.lifecycle import change_study
from learning.methods import DEFAULT, METHODS

NAMES = [DEFAULT, *METHODS]
DEFAULT_DESCRIPTION = "Sentence embeddings, n-grams and lexicon cues, tuned on the study's own labels."


@dataclass(frozen=True)
class Learner:
    name: str
    description: str
    paper: str | None
    obstacle: str | None
    in_use: bool


def learners(study: Study) -> dict[str, Learner]:
    found = [(DEFAULT, DEFAULT_DESCRIPTION, None, None)]
    methods = [(m.name, m.description, m.paper, m.obstacle(study.language)) for m in METHODS.values()]
    return {entry[0]: Learner(*entry, in_use=entry[0] == study.learner) for entry in [*found, *methods]}


def use_learner(member: Member, name: str) -> None:
    learner = learners(member.study).get(name)
    if learner is None:
        raise Refusal(f"There is no such method. Choose from: {', '.join(NAMES)}.")
    if learner.obstacle:
        raise Refusal(f"The method {name} is unavailable. {learner.obstacle}")
    change_study(member.study, member, learner=name)
