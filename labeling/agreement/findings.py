"""A few plain sentences on where the disagreement is. Each is said only when the figures bear it out."""

from collections.abc import Iterator
from typing import Any

from labeling.agreement.breakdown import Row
from labeling.agreement.levels import MIN_SAMPLE
from labeling.agreement.reading import RELIABLE

Details = dict[str, Any]
Finding = tuple[str, dict[str, Any]]

# Three standard errors, because the worst of many annotators always looks a little bad.
STANDS_OUT = 3
NOTICEABLE = 0.005


def findings_in(details: Details) -> list[Finding]:
    """Each sentence, with the fields that select the questions behind it."""
    finders = (_confusion, _annotator, _weak_label, _change, _entity, _hard_route)
    return [finding for find in finders for finding in find(details)]


def _confusion(details: Details) -> Iterator[Finding]:
    if not details["confusions"]:
        return
    top, now = details["confusions"][0], details["alpha"]
    text = f"“{top['name']}” and “{top['versus_name']}” are confused most: {top['share']:.0%} of all disagreement."
    if (top["alpha_if_merged"] or -1) > now + NOTICEABLE:
        text += f" As one label, they would take alpha from {now:.2f} to {top['alpha_if_merged']:.2f}."
    yield text, {"label_name": top["name"], "versus_name": top["versus_name"]}


def _annotator(details: Details) -> Iterator[Finding]:
    rows = [row for row in details["annotators"] if row["agreement"] is not None and row["alpha_without"] is not None]
    if len(rows) < 3:
        return
    worst = max(rows, key=lambda row: row["alpha_without"])
    others = [row for row in rows if row is not worst]
    usual = sum(row["agreement"] * row["shared"] for row in others) / sum(row["shared"] for row in others)
    error = (max(usual * (1 - usual), 0.05) / worst["shared"]) ** 0.5
    if worst["agreement"] < usual - STANDS_OUT * error and worst["alpha_without"] > details["alpha"] + NOTICEABLE:
        text = (
            f"{worst['name']} matches colleagues {worst['agreement']:.0%} of the time, against {usual:.0%} for the"
            f" others. Without these votes, alpha would be {worst['alpha_without']:.2f}."
        )
        yield text, {"annotator": worst["annotator"], "disagree": 1}


def _weak_label(details: Details) -> Iterator[Finding]:
    if worst := _clearly_worst(details, "labels"):
        text = f"“{worst['name']}” is the least reliable label, with an alpha of {worst['alpha']:.2f} against the rest."
        yield text, {"label_name": worst["name"], "disagree": 1}


def _entity(details: Details) -> Iterator[Finding]:
    if worst := _clearly_worst(details, "entities"):
        text = f"Targets of {worst['name']} are hard: their alpha is {worst['alpha']:.2f}."
        yield text, {"entity": worst["entity"], "disagree": 1}


def _clearly_worst(details: Details, part: str) -> Row | None:
    below = [row for row in details[part] if _is_below(row, details) and row["high"] < RELIABLE]
    return min(below, key=lambda row: row["alpha"], default=None)


def _change(details: Details) -> Iterator[Finding]:
    versions, periods = details["versions"], details["periods"]
    if len(versions) > 1 and (moved := _movement(*versions[-2:])):
        version = versions[-1]["version"]
        yield f"With version {version} of the guidelines, alpha {moved}.", {"version": version}
    elif moved := _movement(periods[0], periods[-1]):
        text = f"From the first {periods[0]['units']:,} questions to the latest, alpha {moved}."
        yield text, {"since": periods[-1]["since"], "until": periods[-1]["until"]}


def _movement(before: Row, after: Row) -> str:
    verb = "rose" if _is_below(before, after) else "fell" if _is_below(after, before) else ""
    return verb and f"{verb} from {before['alpha']:.2f} to {after['alpha']:.2f}"


def _hard_route(details: Details) -> Iterator[Finding]:
    for row in details["routes"]:
        if row["route"] == "uncertain" and details["basis"] == "sample" and _is_below(row, details):
            text = f"The model picks hard tweets, with an alpha of {row['alpha']:.2f}. The headline is free of that."
            yield text, {"route": "uncertain", "basis": "all"}


def _is_below(one: Row, other: Row) -> bool:
    """Whether both rest on enough questions, and the first interval lies wholly below the second."""
    solid = all(row["low"] is not None and row["units"] >= MIN_SAMPLE for row in (one, other))
    return solid and one["high"] < other["low"]
