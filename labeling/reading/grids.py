"""Rows of cells, from a text file or a sheet, as a table: names the cells."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice

from labeling.errors import Refusal
from labeling.reading import layouts, limits
from labeling.reading.choices import Choices
from labeling.reading.column_names import plain
from labeling.reading.headers import Line, find_header, first_wide_row, starts_with_data, trimmed
from labeling.reading.layouts import Layout
from labeling.reading.records import LeftOut, Record, Table

TOP_ROWS = 100
_LEGEND = re.compile(r"(-?\d+)\s*=\s*([^\W\d]+)")


def table_of(
    rows: Iterator[Line], format: str, names: Collection[str], choices: Choices, share_read: Callable[[], float]
) -> Table:
    """`rows` holds no empty row. `names` are the plain column names to look for."""
    top = _top(rows)
    if not top:
        raise Refusal("It is empty.")
    place, has_header, layout = _beginning(top, names, choices, is_tabbed=format == "TSV")
    header = top[place][1] if has_header else []
    columns = layout.columns or _distinct(header)
    records = layout.convert(_named(chain(top[place + has_header :], rows), columns, header))
    legend = dict(_LEGEND.findall(" ".join(cell for _, cells in top[:place] for cell in cells)))
    table = Table(layout.name or format, columns, records, share_read, codes=layout.codes | legend)
    table.has_header, table.title_rows = has_header, place
    return table


def _top(rows: Iterator[Line]) -> list[Line]:
    """The first rows, or as many as can be held at once."""
    top, size = [], 0
    for line, cells in islice(rows, TOP_ROWS):
        limits.check_columns(cells)
        top.append((line, cells))
        size += sum(map(len, cells))
        if size > limits.RECORD_CHARACTERS:
            break
    return top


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
    if layout is None and any(map(str.isdecimal, choices.named_columns)) and starts_with_data(cells[place:]):
        layout = Layout("", layouts.name_by_content(cells[place:]))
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
            fix = "A text with a separator needs quotes, and every column a name in the header."
            named = dict(zip(columns, cells, strict=False))
            yield LeftOut(line, f"It has {len(trimmed(cells))} cells for {width} columns. {fix}", named)
        elif cells != repeated:
            yield line, dict(zip(columns, cells, strict=False))
