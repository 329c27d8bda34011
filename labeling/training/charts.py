"""The model's charts, from a run's stored figures."""

from labeling.models import Run
from labeling.training.levels import Level
from labeling.training.runs import labels_of
from labeling.web.charts import Bar, Line, Point, bar_chart, line_chart, stack_chart

ENTITIES_DRAWN = 12


def curve_chart(run: Run, level: Level) -> str:
    """The curve is drawn anew only as the labels grow by a quarter, so this run's own score ends it."""
    scores = run.scores[level]
    earlier = [point for point in run.figures[level]["curve"] if point["labels"] < scores["labelled"]]
    points = [Point(point["labels"], 100 * point["f1"]) for point in earlier]
    if scores["f1"] is not None:
        points.append(Point(scores["labelled"], *(100 * scores[name] for name in ("f1", "low", "high"))))
    return line_chart([Line("F1", points)], x_axis=f"Labelled {level}s", y_axis="F1")


def shares_chart(run: Run, level: Level) -> str:
    rows = zip(labels_of(run), run.figures[level]["shares"]["labels"], strict=False)
    bars = [Bar(label.name, row["share"], row["low"], row["high"], label.tone) for label, row in rows]
    return bar_chart(bars, axis=f"Share of {level}s", style=".0%")


def entities_chart(run: Run, level: Level) -> str:
    entities = run.figures[level]["entities"][:ENTITIES_DRAWN]
    parts = [
        (label.name, label.tone, [entity["labels"][column]["share"] for entity in entities])
        for column, label in enumerate(labels_of(run))
    ]
    return stack_chart([entity["entity"] for entity in entities], parts, axis="Share of its targets")


CHARTS = {"curve": curve_chart, "shares": shares_chart, "entities": entities_chart}
