"""The agreement page's charts, drawn from one level's details."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any

from labeling.agreement.breakdown import Row
from labeling.agreement.findings import Details
from labeling.agreement.reading import RELIABLE, TENTATIVE
from labeling.web.charts import Bar, Cell, Line, Point, bar_chart, line_chart, map_chart, stack_chart

SHOWN = 12
SCALE: dict[str, Any] = {"ticks": [0, 0.33, 1], "marks": [TENTATIVE, RELIABLE], "style": ".2g"}

Grid = list[list[Row | None]]


def route_rows(details: Details) -> list[Row]:
    """The sample, all tweets and each route."""
    rows = [details["all"] | {"name": "all tweets", "basis": "all"}]
    if details["basis"] == "sample":
        sample = {field: details[field] for field in details["all"]}
        rows.insert(0, sample | {"name": "the random sample"})
    for row in details["routes"]:
        rows.append(row | {"name": f"{row['route']} route", "basis": "all"})
    return rows


def confusion_grid(details: Details) -> Grid:
    return _grid([row["label"] for row in details["labels"]], details["confusions"], "label", "versus")


def pair_grid(details: Details) -> Grid:
    return _grid([row["annotator"] for row in details["annotators"][:SHOWN]], details["pairs"], "annotator", "partner")


def _grid(ids: list[int], rows: Iterable[Row], one: str, other: str) -> Grid:
    cells = {frozenset((row[one], row[other])): row for row in rows}
    return [[cells.get(frozenset((down, across))) for across in ids] for down in ids]


def _alphas(rows: Iterable[Row]) -> str:
    bars = [Bar(row["name"], row["alpha"], row["low"], row["high"], row.get("tone", "accent")) for row in rows]
    return bar_chart(bars, axis="Alpha, with its 95% interval", **SCALE)


def _periods(details: Details) -> str:
    periods = details["periods"]
    ends = accumulate(row["units"] for row in periods)
    points = [Point(end, row["alpha"], row["low"], row["high"]) for end, row in zip(ends, periods, strict=True)]
    return line_chart([Line("Alpha", points)], x_axis="Questions labelled", y_axis="Alpha in each period", **SCALE)


def _confusions(details: Details) -> str:
    most = max((row["share"] for row in details["confusions"]), default=1)
    cells = [
        [Cell(f"{row['share']:.0%}", row["share"] / most, row["share"] / most) if row else None for row in line]
        for line in confusion_grid(details)
    ]
    return map_chart([row["name"] for row in details["labels"]], cells, title="Share of all disagreement")


def _pairs(details: Details) -> str:
    grid = [[row if row and row["alpha"] is not None else None for row in line] for line in pair_grid(details)]
    most = max((row["shared"] for line in grid for row in line if row), default=1)
    cells = [
        [Cell(f"{row['alpha']:.2f}", row["shared"] / most, row["alpha"]) if row else None for row in line]
        for line in grid
    ]
    names = [row["name"] for row in details["annotators"][:SHOWN]]
    return map_chart(names, cells, title=f"Alpha; the largest disc is {most:,} questions")


def _mix(details: Details) -> str:
    people = details["annotators"][:SHOWN]
    parts = [
        (label["name"], label["tone"], [row["mix"][place][1] for row in people])
        for place, label in enumerate(details["labels"])
    ]
    return stack_chart([row["name"] for row in people], parts, axis="Share of their votes")


CHARTS: dict[str, Callable[[Details], str]] = {
    "routes": lambda details: _alphas(route_rows(details)),
    "labels": lambda details: _alphas(details["labels"]),
    "entities": lambda details: _alphas(details["entities"][:SHOWN]),
    "versions": lambda details: _alphas(row | {"name": f"version {row['version']}"} for row in details["versions"]),
    "periods": _periods,
    "confusions": _confusions,
    "pairs": _pairs,
    "mix": _mix,
}
