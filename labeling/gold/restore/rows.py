"""An export's rows, in any format, with each cell checked as it is asked for."""

import math
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import orjson
from django.db import connection

from labeling.errors import Refusal
from labeling.gold.export.files import file_name
from labeling.gold.export.tables import COLUMNS, Row
from labeling.models import Question, Route, Vote
from labeling.reading.records import quoted
from labeling.reading.tables import read_table

Value = TypeVar("Value")

ROUTES, STATES, KINDS, FLAGS = (
    {value: value for value in values}
    for values in ([*Route.values, ""], Question.State.values, Vote.Kind.values, [*Question.Flag.values, ""])
)
_TRUTH = {"true": True, "1": True, "false": False, "0": False, "": False}


class Line:
    def __init__(self, file: str, number: int, cells: dict[str, str]) -> None:
        self.file, self.number, self.cells = file, number, cells

    def text(self, column: str, limit: float = math.inf) -> str:
        cell = self.cells.get(column, "")
        if "\0" in cell or len(cell) > limit:
            raise self._refusal(column)
        return cell

    def flag(self, column: str) -> bool:
        return self.parsed(column, lambda cell: _TRUTH[cell.lower()])

    def one_of(self, column: str, known: Mapping[str, Value]) -> Value:
        return self.parsed(column, known.__getitem__)

    def parsed(self, column: str, parse: Callable[[str], Value]) -> Value:
        try:
            return parse(self.cells.get(column, ""))
        except (ValueError, KeyError, TypeError, OverflowError):
            raise self._refusal(column) from None

    def optional(self, column: str, parse: Callable[[str], Value]) -> Value | None:
        return self.parsed(column, parse) if self.cells.get(column) else None

    def _refusal(self, column: str) -> Refusal:
        cell = quoted(self.cells.get(column, "").replace("\0", ""))
        return Refusal(f"{self.file}, line {self.number}: {cell} is not a possible {column} in this export.")


def lines_of(folder: Path, summary: Row, table: str) -> Iterator[Line]:
    """Refuses a file that was cut short, since missing votes would change gold without a word."""
    name = file_name(table, summary["options"]["format"])
    expected, found = size_of(summary, table), 0
    if not (folder / name).is_file():
        raise Refusal(f"The export lacks its {name}.")
    if expected:
        for number, cells in read_table(folder / name, COLUMNS[table].split()):
            found += 1
            yield Line(name, number, cells)
    if found < expected:
        raise Refusal(f"{name} has {found:,} rows, and was exported with {expected:,}. Export the study again.")


def size_of(summary: Row, table: str) -> int:
    name = file_name(table, summary["options"]["format"])
    if name not in summary["files"]:
        raise Refusal("This export holds gold without its votes. Import its tweets and targets files as decisions.")
    return summary["files"][name]["rows"]


def moment(cell: str) -> Any:
    return connection.ops.adapt_datetimefield_value(datetime.fromisoformat(cell).astimezone(UTC))


def number(cell: str) -> float:
    if not 0 <= (value := float(cell)) < math.inf:
        raise ValueError
    return value


def group(cell: str) -> int:
    if not -(2**63) <= (value := int(cell.removeprefix("g"))) < 2**63:
        raise ValueError
    return value


def extra_columns(cell: str) -> str:
    if "\\u0000" in cell or not isinstance(orjson.loads(cell), dict):
        raise ValueError
    return cell


def spans_within(length: int) -> Callable[[str], str]:
    def parse(cell: str) -> str:
        spans = [[int(start), int(end)] for start, end in orjson.loads(cell or "[]")]
        if not all(0 <= start < end <= length for start, end in spans):
            raise ValueError
        return orjson.dumps(spans).decode()

    return parse
