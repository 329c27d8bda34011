"""Charts as self-contained SVG. A view returns one through `chart_response`, and "partials/chart.html" shows it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.http import HttpResponse

# Narrow enough for 13 px text to stay legible when a phone scales it down.
WIDTH = 460
ROW_HEIGHT = 30
MAX_NAME = 20
CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"

# Light and dark, under the names of Label.tone. Series without a tone take them in this order.
TONES = {
    "accent": ("#d9a400", "#f2bf24"),
    "neutral": ("#64748b", "#b1c0d4"),
    "extra1": ("#12808f", "#7bd0dc"),
    "extra3": ("#7957c9", "#c3aefa"),
    "extra2": ("#b54585", "#f2a0cd"),
    "positive": ("#2b8553", "#7fd6a2"),
    "negative": ("#c8473c", "#ff9d92"),
    "extra0": ("#8a7145", "#d4bd94"),
}
INK, RULE, SURFACE = ("#22201a", "#eeebe2"), ("#e2dfd5", "#38362f"), ("#ffffff", "#201f1b")
SHAPES = """
text { font: 13px Inter, system-ui, sans-serif; stroke: none }
.title, .axis.x text, .no_data, .dot-graph .value { text-anchor: middle }
.axis.y text { text-anchor: end }
.axis.x text[transform] { text-anchor: start }
.dot-graph .value { font-size: 11px }
.axis .line, .nofill { fill: none }
.axis .major.guide.line { stroke-dasharray: 4 3; stroke-opacity: .55 }
.horizontal .axis.y .line, .dot-graph .axis .line { display: none }
.series .line { stroke-width: 2; stroke-linejoin: round }
.series .rect, .series .dot { stroke: none }
.series .rect { fill-opacity: .7 }
"""


class Bar(NamedTuple):
    name: str
    value: float | None
    low: float | None = None
    high: float | None = None
    tone: str = "accent"


class Point(NamedTuple):
    x: float
    y: float | None
    low: float | None = None
    high: float | None = None


class Line(NamedTuple):
    name: str
    points: Sequence[Point]
    tone: str = ""


class Cell(NamedTuple):
    """A disc. Its area and its shade both run from 0 to 1."""

    text: str
    area: float
    shade: float


def bar_chart(
    bars: Sequence[Bar], *, axis: str, ticks: Sequence[float] = (), marks: Sequence[float] = (), style: str = "g"
) -> str:
    """Horizontal bars with whiskers. `marks` are dashed reference lines, and `style` formats the axis, as in ".0%"."""
    shown = [bar for bar in reversed(bars) if bar.value is not None]
    chart = _chart("HorizontalBar", 76 + ROW_HEIGHT * max(len(shown), 1), x_title=_text(axis), rounded_bars=2)
    chart.x_labels = [_name(bar.name) for bar in shown]
    _scale(chart, [0, *(end for bar in shown for end in bar[1:4] if end is not None)], ticks, marks, style)
    chart.add(axis, [{"value": bar.value, "node": {"class": f"rect {bar.tone}"}, **_whisker(bar)} for bar in shown])
    return _svg(chart, axis, {f".{bar.tone}": bar.tone for bar in shown})


def line_chart(
    lines: Sequence[Line],
    *,
    x_axis: str,
    y_axis: str,
    x_ticks: Mapping[float, str] | None = None,
    ticks: Sequence[float] = (),
    marks: Sequence[float] = (),
    style: str = "g",
) -> str:
    """Lines with whiskers, and a legend if there are several. `x_ticks` names places on the x axis."""
    legend = len(lines) > 1
    height = 280 + legend * 20 * len(lines)
    chart = _chart("XY", height, x_title=_text(x_axis), y_title=_text(y_axis), show_legend=legend, dots_size=3)
    chart.x_value_formatter = lambda value: f"{value:,.10g}"
    chart.x_labels = [{"value": x, "label": _name(name)} for x, name in (x_ticks or {}).items()]
    points = [[point for point in line.points if point.y is not None] for line in lines]
    _scale(chart, [end for row in points for point in row for end in point[1:] if end is not None], ticks, marks, style)
    if len(places := {point.x for row in points for point in row}) == 1:
        chart.xrange = (min(places) - 1, min(places) + 1)
    for line, row in zip(lines, points, strict=True):
        chart.add(_text(line.name), [(point.x, point.y) for point in row])
    # pygal draws no interval on an XY chart, so each is a series of its own, outside the legend.
    whiskers = [(n, point) for n, row in enumerate(points) for point in row if None not in point]
    for _, point in whiskers:
        chart.add(None, [(point.x, point.low), (point.x, point.high)], show_dots=False)
    chart.legend_at_bottom_columns = 1
    chart.margin_bottom = 12 + legend * (10 - 19.5 * len(whiskers))  # Takes back the legend rows kept for them.
    tones = [line.tone or list(TONES)[n % len(TONES)] for n, line in enumerate(lines)]
    tones += [tones[n] for n, _ in whiskers]
    faint = "".join(f".serie-{len(lines) + n} {{ opacity: .4 }}" for n in range(len(whiskers)))
    return _svg(chart, y_axis, {f".color-{n}": tone for n, tone in enumerate(tones)}, faint)


def stack_chart(names: Sequence[str], parts: Sequence[tuple[str, str, Sequence[float]]], *, axis: str) -> str:
    """One horizontal bar for each name, split into parts: (name, tone, its share of each bar)."""
    height = 100 + ROW_HEIGHT * len(names) + 20 * (len(parts) // 3 + 1)
    chart = _chart("HorizontalStackedBar", height, x_title=_text(axis), show_legend=True, legend_at_bottom_columns=3)
    chart.x_labels = [_name(name) for name in reversed(names)]
    chart.truncate_legend = 12
    chart.margin_bottom = 44 if len(parts) % 3 else 24  # pygal keeps no room for a legend row that is not full.
    _scale(chart, [], [0, 0.25, 0.5, 0.75, 1], [], ".0%")
    for name, _, shares in parts:
        chart.add(_text(name), list(reversed(shares)))
    return _svg(chart, axis, {f".color-{n}": tone for n, (_, tone, _) in enumerate(parts)})


def map_chart(names: Sequence[str], cells: Sequence[Sequence[Cell | None]], *, title: str) -> str:
    """A square grid of discs, with the same names down and across."""
    side = 44 * len(names)
    chart = _chart("Dot", max(side, 160) + 120, width=max(WIDTH, side + 200), x_title=_text(title), print_values=True)
    chart.x_labels, chart.x_label_rotation, chart.range = [_name(name) for name in names], 35, (0, 1)
    for name, row in zip(names, cells, strict=True):
        chart.add(_name(name), [cell and _disc(cell) for cell in row])
    return _svg(chart, title, {".dot": "accent"})


def chart_response(svg: str) -> HttpResponse:
    headers = {"Content-Security-Policy": CONTENT_SECURITY_POLICY}
    return HttpResponse(svg, content_type="image/svg+xml; charset=utf-8", headers=headers)


def _chart(kind: str, height: int, **options: Any) -> Any:
    import pygal

    sizes = {f"{part}_font_size": 13 for part in ("label", "major_label", "title", "legend", "value")}
    plain = {"width": WIDTH, "show_legend": False, "margin": 12, "margin_right": 20, "max_scale": 6, "min_scale": 3}
    return getattr(pygal, kind)(
        height=height,
        style=pygal.style.Style(**sizes),
        js=[],
        css=[],
        no_prefix=True,
        explicit_size=True,
        legend_at_bottom=True,
        truncate_label=MAX_NAME + 1,
        truncate_legend=48,
        no_data_text="Nothing to show yet",
        **(plain | options),
    )


def _scale(chart: Any, values: Sequence[float], ticks: Sequence[float], marks: Sequence[float], style: str) -> None:
    """Fit the value axis to the intervals too, which pygal leaves out."""
    ends = [*values, *ticks, *marks] or [0]
    chart.range = (min(ends), max(ends)) if min(ends) < max(ends) else (ends[0], ends[0] + 1)
    chart.value_formatter = lambda value: format(value, style)
    chart.y_labels = sorted({*ticks, *marks})
    # With no major label given, pygal would choose some.
    chart.y_labels_major = list(marks) or [max(ends) + 2]


def _whisker(bar: Bar) -> dict[str, Any]:
    return {} if None in (bar.low, bar.high) else {"ci": {"low": bar.low, "high": bar.high}}


def _disc(cell: Cell) -> dict[str, Any]:
    opacity = 0.1 + 0.5 * min(max(cell.shade, 0), 1)
    node = {"fill-opacity": f"{opacity:.2f}"}
    return {"value": max(cell.area, 0.01) ** 0.5, "formatter": lambda _: _text(cell.text), "node": node}


def _text(text: str) -> str:
    """XML has no way to write most control characters."""
    return re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)


def _name(text: str) -> str:
    return _text(text if len(text) <= MAX_NAME else f"{text[: MAX_NAME - 1]}…")


def _svg(chart: Any, title: str, tones: Mapping[str, str], rules: str = "") -> str:
    def restyle(root: Any) -> Any:
        for parent in list(root.iter()):
            parent[:] = [
                child for child in parent if child.tag not in ("script", "desc") and isinstance(child.tag, str)
            ]
        root.find("title").text = _text(title)
        dark = f"@media (prefers-color-scheme: dark) {{ {_colours(tones, 1)} }}"
        root.find("defs/style").text = SHAPES + rules + _colours(tones, 0) + dark
        return root

    if not any(values for values, _ in chart.raw_series):
        chart.x_labels = chart.y_labels = chart.y_labels_major = None
        chart.show_x_labels = chart.show_y_labels = False
    return chart.add_xml_filter(restyle).render(is_unicode=True)


def _colours(tones: Mapping[str, str], mode: int) -> str:
    """Plain values, since drawing programs that open a download know no CSS variables."""
    series = (f"{where} {{ fill: {TONES[tone][mode]}; stroke: {TONES[tone][mode]} }}" for where, tone in tones.items())
    return (
        f"text {{ fill: {INK[mode]} }} .background {{ fill: {SURFACE[mode]} }} .axis .line {{ stroke: {RULE[mode]} }}"
        f".ci, .axis .major.guide.line {{ stroke: {INK[mode]} }} {' '.join(series)}"
    )
