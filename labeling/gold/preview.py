"""What each rule would keep and drop, by label and by entity."""

from collections import Counter
from functools import lru_cache
from typing import Any

from labeling.gold.export.cases import LEVELS
from labeling.gold.export.streams import one_view
from labeling.gold.export.tables import Row
from labeling.gold.lookup import ballots_of
from labeling.gold.missing import what_is_missing
from labeling.gold.rules import Ballot, Outcome, Rule, judge, most_frequent
from labeling.gold.weighting import weigh
from labeling.models import Question, Snapshot, Study

SNAPSHOT = "gold-preview"
# As many votes or decisions as a page has time to count.
SMALL_STUDY = 6000
KEPT = (Outcome.DECISION, Outcome.VOTES)


def stored_preview(study: Study) -> tuple[Row | None, bool]:
    """The preview, if there is one yet, and whether it is current. A large study's is computed by a job."""
    snapshot = study.snapshots.filter(name=SNAPSHOT).first()
    is_stale = snapshot is None or snapshot.revision < study.revision
    if is_stale and not any(rows[SMALL_STUDY:].exists() for rows in (study.votes.all(), study.decisions.all())):
        snapshot = Snapshot.store(study, SNAPSHOT, study.revision, compute_preview(study))
    if snapshot is None:
        return None, False
    for rule in snapshot.data["rules"]:
        rule["missing"] = what_is_missing(study, [rule[level] for level in LEVELS], Rule(rule["rule"]))
    return snapshot.data, snapshot.revision >= study.revision


def compute_preview(study: Study) -> Row:
    """A dropped question stands under the label with most of its votes, or under None on a tie."""
    with one_view():
        questions = Question.objects.visible(study).exclude(state=Question.State.WAITING)
        ballots = ballots_of(questions)
        entities = dict(questions.exclude(entity=None).values_list("pk", "entity__name"))
        names: dict[int | None, str] = dict(study.labels.values_list("pk", "name"))
    tally, labels = _Tally(), list(names)
    for rule in Rule:
        weights = weigh(ballots.values(), rule, labels)
        for (pk, ballot), probabilities in zip(ballots.items(), weights, strict=False):
            tally.add(rule, ballot, probabilities, entities.get(pk))
    return {
        "rules": [{"rule": rule, **{level: tally.outcomes(rule, level) for level in LEVELS}} for rule in Rule],
        "labels": {
            level: [{"label": names.get(label), "rules": tally.shares(level, label)} for label in [*labels, None]]
            for level in LEVELS
        },
        "entities": [
            {"entity": name, "rules": tally.shares("entities", name)}
            for name, _ in Counter(entities.values()).most_common()
        ],
    }


class _Tally:
    def __init__(self) -> None:
        self._outcomes: Counter[tuple[Rule, str, Outcome]] = Counter()
        self._kept: Counter[tuple[Rule, str, Any, bool]] = Counter()

    def add(self, rule: Rule, ballot: Ballot, probabilities: dict[int, float] | None, entity: str | None) -> None:
        (outcome, label), level = judge(ballot, rule, probabilities), LEVELS[ballot.is_target]
        self._outcomes[rule, level, outcome] += 1
        if (is_kept := outcome in KEPT) or outcome == Outcome.DISPUTED:
            self._kept[rule, level, label if is_kept else _leader(ballot.labels), is_kept] += 1
            if entity:
                self._kept[rule, "entities", entity, is_kept] += 1

    def outcomes(self, rule: Rule, level: str) -> dict[str, int]:
        return {outcome: self._outcomes[rule, level, outcome] for outcome in Outcome if outcome != Outcome.UNLABELLED}

    def shares(self, table: str, key: Any) -> list[Row]:
        return [
            {"rule": rule, "kept": self._kept[rule, table, key, True], "dropped": self._kept[rule, table, key, False]}
            for rule in Rule
        ]


@lru_cache(maxsize=4096)
def _leader(labels: tuple[int | None, ...]) -> int | None:
    return most_frequent(Counter(labels))
