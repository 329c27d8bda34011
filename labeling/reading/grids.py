"""Rows of cells, from a text file or a sheet, as a table: finds the header and names the cells."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice

from labeling.errors import Refusal
from labeling.reading import layouts, limits
from labeling.reading.choices import Choices
from labeling.reading.columns import plain
from labeling.reading.layouts import Layout
from labeling.reading.records import LeftOut, Record, Table

Line = tuple[int, list[str]]

TOP_ROWS = 100
_LEGEND = re.compile(r"(-?\d+)\s*=\s*([^\W\d]+)")


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at its end."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def find_header(top: list[Line], names: Collection[str]) -> tuple[int, int]:
    """The place in `top` of the row with the most known column names, and how many it has."""
    best, best_count, widest = 0, 0, 0
    for place, (line, cells) in enumerate(top):
        count = len({plain(cell) for cell in cells if len(cell) < 60}.intersection(names))
        filled = sum(bool(cell.strip()) for cell in cells)
        after_gap = 0 < place < 4 and line > top[place - 1][0] + 1
        # A single known word may be a tweet, so it counts only where a header would stand.
        if count > best_count and (count > 1 or filled > widest or after_gap):
            best, best_count = place, count
        elif count == best_count == 1 and filled > widest:
            best = place
        if not cells[0].startswith("#"):
            widest = max(widest, filled)
    return best, best_count


def first_wide_row(rows: list[list[str]]) -> int:
    """Where a table without a known header starts: below any title and comments."""
    is_wide = [len(row) > 1 and not row[0].startswith("# ") for row in rows]
    return is_wide.index(True) if 2 * sum(is_wide[-10:]) >= len(is_wide[-10:]) else 0


def table_of(
    rows: Iterator[Line], format: str, names: Collection[str], choices: Choices, share_read: Callable[[], float]
) -> Table:
    """`rows` holds no empty row. `names` are the plain column names to look for."""
    top = list(islice(rows, TOP_ROWS))
    if not top:
        raise Refusal("It is empty.")
    if max(len(cells) for _, cells in top) > limits.COLUMNS:
        raise Refusal(f"It has more than the limit of {limits.COLUMNS:,} columns.")
    place, has_header, layout = _beginning(top, names, choices, is_tabbed=format == "TSV")
    header = top[place][1] if has_header else []
    columns = layout.columns or _distinct(header)
    records = layout.convert(_named(chain(top[place + has_header :], rows), columns, header))
    legend = dict(_LEGEND.findall(" ".join(cell for _, cells in top[:place] for cell in cells)))
    return Table(
        layout.name or format, columns, records, share_read, codes=layout.codes | legend, has_header=has_header
    )


def _beginning(top: list[Line], names: Collection[str], choices: Choices, is_tabbed: bool) -> tuple[int, bool, Layout]:
    """The place of the table's first row, whether that is a header, and the layout."""
    cells = [trimmed(cells) for _, cells in top]
    # Once the user names the label's column, no published meaning is put on the others.
    is_tabbed = is_tabbed and not choices.label
    if choices.no_header:
        return 0, False, layouts.by_cells(cells, is_tabbed) or Layout("", layouts.name_by_content(cells))
    place, known = find_header(top, names)
    if known:
        return place, True, layouts.by_header(cells[place]) or Layout("", [])
    place = first_wide_row(cells)
    layout = layouts.by_cells(cells[place:], is_tabbed)
    return place, layout is None, layout or Layout("", [])


def _distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    columns = []
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        seen[name] += 1
        columns.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    # Repeated names are all numbered, so that "label, label" reads as two annotators.
    return [f"{name} 1" if seen[name] > 1 and plain(name) == "label" else name for name in columns]


def _named(rows: Iterator[Line], columns: list[str], header: list[str]) -> Iterator[Record | LeftOut]:
    width = len(columns)
    # Files that were joined repeat their header. In a single column, that word could be a tweet.
    repeated = header if width > 1 else []
    for line, cells in rows:
        if len(cells) > width and len(trimmed(cells)) > width:
            reason = f"It has {len(trimmed(cells))} cells for {width} columns. A text with a separator needs quotes."
            yield LeftOut(line, reason)
        elif cells != repeated:
            yield line, dict(zip(columns, cells, strict=False))
