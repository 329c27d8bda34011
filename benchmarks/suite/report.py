"""Timing, and Markdown tables."""

import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

FAILURES: list[str] = []


@contextmanager
def going_on_after_failure(name: str) -> Iterator[None]:
    """One broken thing should not cost a long run. It gets no figure, is listed at the end, and fails the command."""
    try:
        yield
    except Exception as error:
        FAILURES.append(f"{name}: {repr(error)[-400:]}")
        note(f"Failed: {FAILURES[-1]}")


def seconds_for(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_seconds(action: Callable[[], object], times: int, budget: float) -> float:
    """Stops early once the budget of seconds is spent, so that one slow thing does not hold up the run."""
    taken: list[float] = []
    while len(taken) < times and sum(taken) < budget:
        taken.append(seconds_for(action))
    return statistics.median(taken)


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.02 else 0}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.{2 if size < 1e7 else 0}f} MB"


def note(text: str) -> None:
    print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |", flush=True)


def print_columns(title: str, columns: dict[str, dict[str, str]]) -> None:
    """A table from {column: {row: cell}}."""
    names = dict.fromkeys(name for cells in columns.values() for name in cells)
    print_table(title, ["", *columns], ([name, *(cells.get(name, "") for cells in columns.values())] for name in names))
