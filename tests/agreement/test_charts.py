from xml.etree import ElementTree

import pytest

from labeling.web.charts import Bar, Cell, Line, Point, bar_chart, line_chart, map_chart, stack_chart

TYPED = "<script>&{{ x }}\x01"
SVG = "{http://www.w3.org/2000/svg}"
LINE = Line(TYPED, [Point(1, 0.5, 0.4, 0.6), Point(2, None)])


@pytest.mark.parametrize(
    "draw",
    [
        lambda: bar_chart([Bar(TYPED, -0.2, -0.4, 0.1), Bar("undefined", None)], axis="Alpha"),
        lambda: line_chart([LINE, LINE], x_axis="x", y_axis="y"),
        lambda: stack_chart([TYPED], [("positive", "positive", [1])], axis="Share"),
        lambda: map_chart([TYPED, "b"], [[None, Cell("1", 1, 1)], [None, None]], title="Pairs"),
    ],
)
def test_a_chart_keeps_text_as_text_and_refers_to_nothing_outside(draw):
    nodes = list(ElementTree.fromstring(draw()).iter())
    assert "<script>&{{ x }} " in [node.text for node in nodes if node.tag == f"{SVG}text"]
    assert not [node for node in nodes if node.tag == f"{SVG}script" or any("href" in name for name in node.attrib)]


@pytest.mark.parametrize(
    "draw",
    [
        lambda: bar_chart([Bar("undefined", None)], axis="Alpha", marks=[0.8]),
        lambda: line_chart([], x_axis="x", y_axis="y"),
        lambda: line_chart([Line("a", [Point(1, None)])], x_axis="x", y_axis="y"),
        lambda: stack_chart([], [("positive", "positive", [])], axis="Share"),
        lambda: map_chart(["a"], [[None]], title="Pairs"),
        lambda: map_chart([], [], title="Pairs"),
    ],
)
def test_an_empty_chart_says_so(draw):
    assert "Nothing to show yet" in draw()
