"""A comparison's charts, by name."""

from collections.abc import Callable
from functools import partial
from math import log10
from typing import Any

from labeling.compare.report import share_name
from labeling.web.charts import Bar, Line, Point, bar_chart, line_chart
from learning.methods import DEFAULT, METHODS, SURVEY

Report = dict[str, Any]


def ranking(report: Report) -> str:
    bars = []
    for method in report["methods"]:
        f1, spread = method["f1"], method["spread"]
        low, high = (max(f1 - spread, 0), min(f1 + spread, 100)) if spread else (None, None)
        bars.append(Bar(method["name"], f1, low, high, "accent" if method["name"] == DEFAULT else "neutral"))
    return bar_chart(bars, axis="F1")


def curves(report: Report, *, of_survey: bool) -> str:
    """Thirteen lines cannot be told apart, so the survey's methods and the others each have a chart."""
    names = [DEFAULT, *(name for name, method in METHODS.items() if (method.paper == SURVEY) == of_survey)]
    found = {method["name"]: method["curve"] for method in report["methods"]}
    lines = [Line(n, [Point(log10(at["share"]), at["f1"]) for at in found[n]]) for n in names if n in found]
    ticks = {log10(share): share_name(share) for share in report["shares"]}
    return line_chart(lines, x_axis="Share of the labels", y_axis="F1", x_ticks=ticks)


CHARTS: dict[str, Callable[[Report], str]] = {
    "ranking": ranking,
    "survey-curves": partial(curves, of_survey=True),
    "other-curves": partial(curves, of_survey=False),
}
