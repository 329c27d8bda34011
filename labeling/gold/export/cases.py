"""A question with its tweet and votes, as rows of an export, and the gold that follows from those rows alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from labeling.gold.export.tables import Row
from labeling.gold.rules import Ballot, Outcome, Rule, Verdict, judge, most_frequent
from labeling.gold.weighting import weigh
from labeling.models import NOT_THIS_ENTITY, Question

EXCLUDED = Question.State.EXCLUDED.value
LEVELS = ("tweets", "targets")


class Case(NamedTuple):
    """A tweet's row is also that of its own question, whose state is None until it is asked."""

    tweet: Row
    question: Row
    votes: list[Row]

    def ballot(self) -> Ballot:
        question, counted = self.question, [vote for vote in self.votes if vote["counted"]]
        decision = None if question.get("state") == EXCLUDED else question.get("decision")
        return Ballot(
            question is not self.tweet,
            bool(question.get("complete")),
            tuple([None if vote["label"] == NOT_THIS_ENTITY else vote["label"] for vote in counted]),
            tuple([vote["annotator"] for vote in counted]),
            decision is not None,
            None if decision == NOT_THIS_ENTITY else decision,
        )

    def is_in_sample(self, has_draw: bool) -> bool:
        is_sampled = self.tweet["in_sample"] and not self.question["out_of_turn"]
        return bool(is_sampled and (self.tweet["drawn"] or not has_draw))


Cases = Callable[[], Iterator[Case]]


@dataclass
class Gold:
    """Turns cases into the rows of each table, and keeps count. `study` is the export's description."""

    study: Row
    rule: Rule
    outcomes: dict[str, Counter[str]] = field(default_factory=lambda: {level: Counter() for level in LEVELS})
    counts: dict[str, Counter[str]] = field(default_factory=lambda: {level: Counter() for level in LEVELS})
    _by_entity: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def __post_init__(self) -> None:
        self.labels = [label["name"] for label in self.study["labels"]]
        self._has_draw = bool(self.study["draw"])

    def rows(self, cases: Cases) -> Iterator[tuple[str, Row]]:
        """Each row with its table's name. The weighted rule goes through the cases twice."""
        weights = weigh((case.ballot() for case in cases()), self.rule, self.labels)
        for case, probabilities in zip(cases(), weights, strict=False):
            yield "questions", case.question
            for vote in case.votes:
                yield "votes", vote
            ballot = case.ballot()
            verdict, level = judge(ballot, self.rule, probabilities), LEVELS[ballot.is_target]
            self.outcomes[level][verdict.outcome] += 1
            if verdict.label is not None:
                self.counts[level][verdict.label] += 1
                if ballot.is_target:
                    self._by_entity[case.question["entity"]][verdict.label] += 1
                yield level, self._row(case, ballot, verdict, probabilities)
            elif verdict.outcome != Outcome.UNLABELLED:
                yield "disputed", self._row(case, ballot, verdict, None)
        for entity in self.study["entities"]:
            if counts := self._by_entity.get(entity["name"]):
                yield "entities", self._entity_row(entity, counts)

    def summary(self) -> Row:
        return {
            "gold": {level: {label: self.counts[level][label] for label in self.labels} for level in LEVELS},
            "outcomes": {level: {kind.value: self.outcomes[level][kind] for kind in Outcome} for level in LEVELS},
        }

    def _row(self, case: Case, ballot: Ballot, verdict: Verdict, probabilities: dict[str, float] | None) -> Row:
        tweet, question = case.tweet, case.question
        counts = {label: ballot.labels.count(label) for label in self.labels}
        if ballot.is_target or verdict.label is None:
            counts[NOT_THIS_ENTITY] = ballot.labels.count(None)
        if ballot.decided and self.rule == Rule.WEIGHTED:
            probabilities = {label: float(label == verdict.label) for label in self.labels}
        start, end = min(question["spans"] or [(None, None)])
        return {
            "id": tweet["tweet_id"],
            "tweet_id": tweet["tweet_id"],
            "text": tweet.get("text"),
            "text_sha256": tweet.get("text_sha256"),
            "entity": question["entity"],
            "start": start,
            "end": end,
            "spans": question["spans"],
            "label": verdict.label,
            "reached": verdict.outcome.value,
            "vote_counts": counts,
            "probabilities": probabilities,
            "route": question["route"],
            "in_sample": case.is_in_sample(self._has_draw),
            "group": tweet["group"],
        }

    def _entity_row(self, entity: Row, counts: Counter[str]) -> Row:
        return {
            "entity": entity["name"],
            "concept": entity["concept"],
            "label": most_frequent(counts),
            "targets": counts.total(),
            "counts": {label: counts[label] for label in self.labels},
        }
