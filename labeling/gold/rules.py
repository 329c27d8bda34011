"""How a question gets its gold label. Labels are any values; a vote of None is "not this entity"."""

from collections.abc import Hashable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from labeling.queue.standing import is_dismissed


class Rule(StrEnum):
    UNANIMOUS = "unanimous"
    MAJORITY = "majority"
    TWO_THIRDS = "two-thirds"
    WEIGHTED = "weighted"


MEANINGS = {
    Rule.UNANIMOUS: "all of its votes agree",
    Rule.MAJORITY: "more than half of its votes agree",
    Rule.TWO_THIRDS: "at least two thirds of its votes agree",
    Rule.WEIGHTED: "one label is the most probable, weighing each annotator by their reliability",
}


class Outcome(StrEnum):
    """How a question reached its gold label, or why it has none."""

    DECISION = "decision"
    VOTES = "votes"
    DISPUTED = "disputed"
    DISMISSED = "dismissed"
    UNFINISHED = "unfinished"
    UNLABELLED = "unlabelled"


class Verdict(NamedTuple):
    outcome: Outcome
    label: Any = None


class Ballot(NamedTuple):
    """All that gold depends on, for one question: its counted votes, and who cast each."""

    is_target: bool
    complete: bool
    labels: tuple[Hashable, ...] = ()
    annotators: tuple[Hashable, ...] = ()
    decided: bool = False
    decision: Hashable = None


def judge(ballot: Ballot, rule: Rule, probabilities: Mapping[Any, float] | None = None) -> Verdict:
    """The weighted rule needs the question's `probabilities`, from `weighting.weigh`."""
    if ballot.decided:
        return Verdict(Outcome.DISMISSED if ballot.decision is None else Outcome.DECISION, ballot.decision)
    if not ballot.labels:
        return Verdict(Outcome.UNLABELLED)
    if not ballot.complete:
        return Verdict(Outcome.UNFINISHED)
    if is_dismissed(ballot.labels):
        return Verdict(Outcome.DISMISSED)
    label = _by_weight(ballot.labels, probabilities or {}) if rule == Rule.WEIGHTED else _by_count(ballot.labels, rule)
    return Verdict(Outcome.DISPUTED if label is None else Outcome.VOTES, label)


def most_frequent(amounts: Mapping[Any, float]) -> Any:
    """The key with the largest amount, or None on a tie."""
    largest = max(amounts.values(), default=0)
    leaders = [key for key, amount in amounts.items() if amount == largest]
    return leaders[0] if largest and len(leaders) == 1 else None


@lru_cache(maxsize=4096)
def _by_count(labels: tuple[Hashable, ...], rule: Rule) -> Hashable:
    leader = max(set(labels), key=labels.count)
    support, total = labels.count(leader), len(labels)
    enough = {
        Rule.UNANIMOUS: support == total,
        Rule.MAJORITY: 2 * support > total,
        Rule.TWO_THIRDS: 3 * support >= 2 * total,
    }
    return leader if enough[rule] else None


def _by_weight(labels: tuple[Hashable, ...], probabilities: Mapping[Any, float]) -> Hashable:
    """Weights only choose among the labels that people gave."""
    is_half_dismissed = 2 * labels.count(None) == len(labels)
    return None if is_half_dismissed else most_frequent({key: probabilities[key] for key in labels if key is not None})
