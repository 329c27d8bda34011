"""Everything on the agreement page, as JSON. Its rows hold ids and names, and no figure on a single question."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from labeling.agreement import breakdown
from labeling.agreement.annotators import by_annotator, by_pair
from labeling.agreement.findings import Details, findings_in
from labeling.agreement.headline import headline_from
from labeling.agreement.levels import basis_of, usable_votes
from labeling.agreement.loading import load_votes
from labeling.agreement.table import Units
from labeling.models import Label, Route, Study

# With fewer questions, someone who has yet to answer one could work out the others' votes on it.
MIN_DETAILS = 10


def current_report(study: Study) -> dict[str, Any]:
    """The headline, and the details for tweets and for targets, which are None while there are too few."""
    labels = list(study.labels.all())
    votes = load_votes(study, labels)
    report: dict[str, Any] = {"headline": headline_from(study, votes)}
    for level, usable in usable_votes(votes).items():
        figure = report["headline"][level]
        ready = figure["units"] >= MIN_DETAILS and figure["alpha"] is not None
        report[level] = _details(study, labels, usable, figure) if ready else None
    return report


def _details(study: Study, labels: Sequence[Label], usable: np.ndarray, figure: dict[str, Any]) -> Details:
    everything, units = Units(usable, len(labels)), Units(basis_of(usable)[1], len(labels))
    details = {field: figure[field] for field in ("alpha", "low", "high", "units", "basis")} | {
        "all": breakdown.figure_of(everything),
        "routes": breakdown.by_route(everything),
        "labels": breakdown.by_label(units),
        "confusions": breakdown.confusions(units),
        "entities": breakdown.by_entity(units) if usable["entity"].any() else [],
        "periods": breakdown.by_period(units),
        "versions": breakdown.by_version(units),
        "annotators": by_annotator(units),
        "pairs": by_pair(units),
    }
    _name_labels(details, labels)
    _name_the_rest(details, study)
    return details | {"findings": [{"text": text, **about} for text, about in findings_in(details)]}


def _name_labels(details: Details, labels: Sequence[Label]) -> None:
    for row in details["annotators"]:
        row["mix"] = [(labels[used["label"]].name, row["mix"][used["label"]]) for used in details["labels"]]
    for row in details["labels"] + details["confusions"]:
        label = labels[row["label"]]
        row.update(label=label.pk, name=label.name, label_name=label.name, tone=label.tone)
    for row in details["confusions"]:
        label = labels[row["versus"]]
        row.update(versus=label.pk, versus_name=label.name)


def _name_the_rest(details: Details, study: Study) -> None:
    members = {member.pk: str(member) for member in study.members.all()}
    entities = dict(study.entities.values_list("pk", "name")) if details["entities"] else {}
    ends = study.votes.filter(pk__in=[row["until"] for row in details["periods"]])
    dates = {pk: moment.date().isoformat() for pk, moment in ends.values_list("pk", "cast_at")}
    for row in details["routes"]:
        row["route"] = Route.values[row["route"]]
    for row in details["annotators"]:
        row["name"] = members[row["annotator"]]
    for row in details["entities"]:
        row["name"] = entities.get(row["entity"], "")
    for row in details["periods"]:
        row["date"] = dates.get(row["until"], "")
