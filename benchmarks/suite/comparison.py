"""The same work on Goldfinch and on the other tools."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from benchmarks.suite.report import (
    duration,
    going_on_after_failure,
    median_seconds,
    megabytes,
    note,
    print_table,
    seconds_for,
)
from benchmarks.suite.screen import DELAY_MILLISECONDS, time_screen
from benchmarks.suite.tools import OVERLAP, Tool

CROWD = 8
CROWD_SECONDS = 8
EXPORTED_VOTES = 10_000


@dataclass(frozen=True)
class Row:
    title: str
    target: float
    show: Callable[[float], str] = duration
    more_is_better: bool = False

    def beside(self, ours: float, theirs: float | None) -> str:
        if theirs is None:
            return "failed"
        if not (ours and theirs):
            return self.show(theirs)
        return f"{self.show(theirs)} ({ours / theirs if self.more_is_better else theirs / ours:.1f}×)"

    def verdict(self, ours: float) -> str:
        is_met = ours >= self.target if self.more_is_better else ours <= self.target
        return self.show(self.target) + ("" if is_met else ", **missed**")


ROWS = [
    ANSWER_SMALL := Row("Submit and get the next tweet, 10,000 tweets", 0.015),
    ANSWER_LARGE := Row("The same, 100,000 tweets", 0.015),
    KEY := Row("Last key to next tweet on screen", 0.03),
    DELAYED_KEY := Row(f"The same, behind a {DELAY_MILLISECONDS} ms delay", 0.03),
    THROUGHPUT := Row("Eight annotators at once", 80, "{:.1f} tweets/s".format, more_is_better=True),
    OVERVOTED := Row("Tweets with more votes than asked, in that run", 0, "{:.0f}".format),
    IMPORT := Row("Import 100,000 tweets", 5),
    EXPORT := Row("Export 10,000 votes", 0.4),
    START := Row("First start to first page", 5),
    SCRIPT := Row("Script on the labelling page", 100_000, megabytes),
]


def compare(tools: list[Tool]) -> None:
    """The first tool is Goldfinch. Beside each other figure stands how many times better Goldfinch's is."""
    ours, *others = [_measure(tool) for tool in tools]
    rows = (
        [
            row.title,
            row.show(ours[row]),
            *(row.beside(ours[row], theirs.get(row)) for theirs in others),
            row.verdict(ours[row]),
        ]
        for row in ROWS
        if row in ours
    )
    print_table("Beside other tools", ["", *(tool.name for tool in tools), "Target"], rows)


def _measure(tool: Tool) -> dict[Row, float]:
    figures = {}
    with closing(tool), going_on_after_failure(tool.name):
        for row, figure in _figures(tool):
            note(f"{tool.name}: {row.title}: {row.show(figure)}")
            figures[row] = figure
    return figures


def _figures(tool: Tool) -> Iterator[tuple[Row, float]]:
    yield START, seconds_for(tool.start)
    tool.load(10_000)
    yield ANSWER_SMALL, time_answers(tool.labelling(tool.sign_in("first")))
    yield from zip((KEY, DELAYED_KEY, SCRIPT), time_screen(tool), strict=True)
    tool.load(10_000)
    yield from zip((THROUGHPUT, OVERVOTED), _crowd(tool), strict=True)
    tool.load_votes(EXPORTED_VOTES)
    yield EXPORT, median_seconds(lambda: _export(tool), times=5, budget=4)
    yield IMPORT, tool.load(100_000)
    yield ANSWER_LARGE, time_answers(tool.labelling(tool.sign_in("second")))


def time_answers(labelling: Iterator[str]) -> float:
    next(labelling)
    return median_seconds(lambda: next(labelling), times=200, budget=4)


def _export(tool: Tool) -> None:
    if (written := tool.export()) != EXPORTED_VOTES:
        raise RuntimeError(f"{tool.name} exported {written:,} votes instead of {EXPORTED_VOTES:,}.")


def _crowd(tool: Tool) -> tuple[float, float]:
    """Tweets answered each second, and how many tweets were given out for more votes than the overlap."""
    annotators = [tool.labelling(tool.sign_in(f"annotator{number}")) for number in range(CROWD)]
    started = time.perf_counter()

    def label(labelling: Iterator[str]) -> list[str]:
        answered = []
        while time.perf_counter() - started < CROWD_SECONDS:
            answered.append(next(labelling))
        return answered

    with ThreadPoolExecutor(CROWD) as threads:
        votes = Counter(tweet for answered in threads.map(label, annotators) for tweet in answered)
    return votes.total() / (time.perf_counter() - started), sum(count > OVERLAP for count in votes.values())
