"""CSV in which no cell runs as a formula, and which `reading.tables` reads back to the original text.

A cell that a spreadsheet would run gets an apostrophe in front, and its row is flagged in a last column. A file with
nothing to guard has no such column.
"""

import csv
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from labeling.reading import limits

FLAG = "guarded"
# Apostrophes that are already there get one more, so that the guard can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(limits.RECORD_CHARACTERS)


@contextmanager
def guarded_csv(
    path: Path, header: list[str], *, exact: bool, **dialect: Any
) -> Iterator[Callable[[list[list[Any]]], None]]:
    is_flagged = False

    def write(rows: list[list[Any]]) -> None:
        nonlocal is_flagged
        if not exact:
            rows = [guard_row(cells) for cells in rows]
            is_flagged = is_flagged or any(cells[-1] for cells in rows)
        csv.writer(body, **dialect).writerows(rows)

    # The header is known only after the last row.
    with TemporaryFile("w+", encoding="utf-8", newline="", dir=path.parent) as body:
        yield write
        body.seek(0)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, **dialect)
            writer.writerow([*header, FLAG] if is_flagged else header)
            if exact or is_flagged:
                shutil.copyfileobj(body, file)
            else:
                writer.writerows(cells[:-1] for cells in csv.reader(body, **dialect))


def guard_row(cells: list[Any]) -> list[Any]:
    """The cells, made safe, and then the flag."""
    safe = ["'" + cell if type(cell) is str and _FORMULA.match(cell) else cell for cell in cells]
    return [*safe, "" if safe == cells else "1"]
