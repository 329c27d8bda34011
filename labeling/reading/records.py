"""The one form that every file format is read into: a table of text cells."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date, time
from itertools import chain, islice
from json import dumps
from typing import Any

from labeling.reading import limits

SAMPLE_ROWS = 500
# A spreadsheet keeps 15 digits of a number.
_EXACT_BELOW = 1e15
# How R, pandas, spreadsheets and databases write an empty cell. As a tweet's text, each is a text.
MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "None"})

Cells = dict[str, str]
Record = tuple[int, Cells]


@dataclass(frozen=True)
class LeftOut:
    """A row that cannot be used."""

    line: int
    reason: str
    # As far as they could be read.
    cells: Cells = field(default_factory=dict, compare=False)

    def in_words(self, file: str) -> str:
        return f"Left out {file}, line {self.line}: {self.reason}"


@dataclass
class Table:
    format: str
    columns: list[str]
    records: Iterator[Record | LeftOut]
    share_read: Callable[[], float]
    name: str = ""
    # The meaning of label codes, where the format or the file's own legend fixes it.
    codes: dict[str, str] = field(default_factory=dict)
    # Labels from another labelling tool are that project's scheme, not something typed into a cell.
    brings_scheme: bool = False
    has_header: bool = True
    # How many rows above the table were taken for its title.
    title_rows: int = 0
    # The cells that stand for no name and no number. A format with a null of its own needs no word for it.
    missing: frozenset[str] = MISSING
    reopen: Callable[[], AbstractContextManager["Table"]] | None = None
    encoding: str = ""
    separator: str = ""
    sheets: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.records = map(_within_limit, self.records)

    def peek(self) -> list[Cells]:
        """The first rows, which `records` will still yield."""
        first = list(islice(self.records, SAMPLE_ROWS))
        self.records = chain(first, self.records)
        return [record[1] for record in first if not isinstance(record, LeftOut)]


def _within_limit(record: Record | LeftOut) -> Record | LeftOut:
    if isinstance(record, LeftOut) or sum(map(len, record[1].values())) <= limits.ROW_CHARACTERS:
        return record
    short = {column: cell for column, cell in record[1].items() if len(cell) <= limits.NAME_CHARACTERS}
    return LeftOut(record[0], f"It is longer than the limit of {limits.ROW_CHARACTERS:,} characters.", short)


def as_text(value: Any) -> str:
    """A typed cell as the text that its author saw."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        if abs(value) >= _EXACT_BELOW:
            return f"{value:.14E}"
        return str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, bool | list | dict):
        return dumps(value, ensure_ascii=False, default=str)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def quoted(value: str) -> str:
    """A user's value, short enough for a one-line message."""
    value = " ".join(value.split())
    return f"“{value[:40]}…”" if len(value) > 40 else f"“{value}”"
