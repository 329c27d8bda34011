"""One level's alpha, taken apart by label, route, entity, period and version of the guidelines."""

from itertools import combinations
from typing import Any

import numpy as np

from labeling.agreement.alpha import coincidences, estimate, nominal_alpha, nominal_terms
from labeling.agreement.levels import MIN_SAMPLE
from labeling.agreement.table import Units

Row = dict[str, Any]

MAX_PERIODS = 8
MAX_VERSIONS = 20
# Figures on fewer questions mean little, and would tell how people voted on each.
MIN_GROUP = 5
# An interval takes a millisecond or two, so of thousands of entities only the most frequent get one.
ENTITIES_WITH_INTERVAL = 100


def figure_of(units: Units, rows: np.ndarray | slice = slice(None), counts: np.ndarray | None = None) -> Row:
    found = estimate((units.counts if counts is None else counts)[rows], units.tweets[rows])
    return {"alpha": found.alpha, "low": found.low, "high": found.high, "units": found.units}


def defined(value: Any) -> float | None:
    return None if np.isnan(value) else float(value)


def by_label(units: Units) -> list[Row]:
    """Alpha for each label that is in use, against all the others as one."""
    votes, totals = units.counts.sum(axis=1), units.counts[units.pairable].sum(axis=0)
    return [
        {"label": label, "share": float(totals[label] / totals.sum())}
        | figure_of(units, counts=np.column_stack([units.counts[:, label], votes - units.counts[:, label]]))
        for label in np.flatnonzero(totals).tolist()
    ]


def confusions(units: Units) -> list[Row]:
    """The pairs of labels that meet on a question, by their share of all disagreement, with alpha if they were one."""
    matrix, present = coincidences(units.counts), (units.counts > 0).astype(float)
    together, mismatched = present.T @ present, matrix.sum() - matrix.trace()
    rows = [
        {
            "label": first,
            "versus": second,
            "questions": int(together[first, second]),
            "share": float(2 * matrix[first, second] / mismatched),
            "alpha_if_merged": _merged_alpha(matrix, first, second),
        }
        for first, second in combinations(range(len(matrix)), 2)
        if together[first, second]
    ]
    return sorted(rows, key=lambda row: -row["share"])


def _merged_alpha(matrix: np.ndarray, first: int, second: int) -> float | None:
    totals = matrix.sum(axis=0).round()
    totals[first], totals[second] = totals[first] + totals[second], 0
    mismatched = matrix.sum() - matrix.trace() - 2 * matrix[first, second]
    return defined(nominal_alpha(np.array([mismatched, *totals])))


def by_route(units: Units) -> list[Row]:
    return [{"route": route} | figure_of(units, rows) for route, rows in _groups(units, "route") if route >= 0]


def by_entity(units: Units) -> list[Row]:
    """The entities with enough targets, most frequent first."""
    found = []
    for rank, (entity, rows) in enumerate(_groups(units, "entity")):
        if rank < ENTITIES_WITH_INTERVAL:
            figure = figure_of(units, rows)
        else:
            alpha = defined(nominal_alpha(nominal_terms(units.counts[rows]).sum(axis=0)))
            figure = {"alpha": alpha, "low": None, "high": None, "units": len(rows)}
        found.append({"entity": entity} | figure)
    return found


def _groups(units: Units, column: str) -> list[tuple[int, np.ndarray]]:
    """The pairable questions that share each value of the column, largest group first."""
    values, rows = units.column(column), np.flatnonzero(units.pairable)
    rows = rows[np.argsort(values[rows], kind="stable")]
    keys, starts = np.unique(values[rows], return_index=True)
    groups = zip(keys.tolist(), np.split(rows, starts)[1:], strict=True)
    return sorted((group for group in groups if len(group[1]) >= MIN_GROUP), key=lambda group: -len(group[1]))


def by_period(units: Units) -> list[Row]:
    """Equal stretches of questions, in the order of their last votes, whose ids bound each stretch."""
    last_vote = np.zeros(len(units.counts), int)
    np.maximum.at(last_vote, units.of_vote, units.votes["id"])
    rows = np.flatnonzero(units.pairable)
    periods = np.array_split(rows[np.argsort(last_vote[rows])], np.clip(len(rows) // MIN_SAMPLE, 1, MAX_PERIODS))
    return [
        {"since": int(last_vote[period[0]]), "until": int(last_vote[period[-1]])} | figure_of(units, period)
        for period in periods
    ]


def by_version(units: Units) -> list[Row]:
    """Only votes that were cast under the same version are compared."""
    cast_under = units.votes["version"]
    versions = np.unique(cast_under[cast_under > 0])[-MAX_VERSIONS:].tolist()
    rows = [{"version": version} | figure_of(Units(units.votes[cast_under == version])) for version in versions]
    return [row for row in rows if row["units"] >= MIN_GROUP]
