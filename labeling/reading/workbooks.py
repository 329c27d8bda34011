"""XLSX."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from labeling.errors import Refusal
from labeling.reading import grids, headers, limits
from labeling.reading.archives import DAMAGED
from labeling.reading.choices import Choices
from labeling.reading.column_names import listed, plain
from labeling.reading.records import Table, as_text, quoted

_CELL_PLACE = re.compile(rb"""r=["']([A-Z]{1,3})(\d{1,12})""")
_SHARED_TEXT = re.compile(rb"<si>(?:[^<]++|<(?!/?si>))*+")
_SHARED_CELL = re.compile(rb't="s"[^<]*<v>(\d{1,12})')


def read_workbook(path: Path, choices: Choices, names: Collection[str]) -> Table:
    try:
        _check_size(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        sheet = _sheet(workbook, choices.sheet, names)
    except (CalamineError, *DAMAGED) as error:
        raise Refusal("It cannot be read as a workbook: it is damaged or cut short.") from error
    reached = 0

    def rows() -> Iterator[headers.Line]:
        nonlocal reached
        for row in _unmerged(sheet, names):
            reached = row[0]
            yield row

    table = grids.table_of(rows(), "XLSX", names, choices, lambda: reached / (sheet.total_height + 1))
    table.sheets = [sheet.name, *(name for name in workbook.sheet_names if name != sheet.name)]
    return table


def _sheet(workbook: CalamineWorkbook, chosen: str, names: Collection[str]) -> CalamineSheet:
    """The chosen sheet, or the one whose header has the most known names."""
    if chosen and chosen not in workbook.sheet_names:
        raise Refusal(f"There is no sheet {quoted(chosen)}. The sheets are {listed(workbook.sheet_names)}.")

    def merit(sheet: CalamineSheet) -> tuple[int, bool]:
        top = list(islice(_rows(sheet), grids.TOP_ROWS))
        return headers.find_header(top, names)[1], bool(top)

    candidates = [chosen] if chosen else workbook.sheet_names
    return max((workbook.get_sheet_by_name(name, load_merged_cells=True) for name in candidates), key=merit)


def _unmerged(sheet: CalamineSheet, names: Collection[str]) -> Iterator[headers.Line]:
    """A cell that is merged down several rows is the value of each, unless it is a header's."""
    left = sheet.start[1] if sheet.start else 0
    last_rows: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        last_rows[top + 1][column - left] = bottom + 1
    carried: dict[int, tuple[int, str]] = {}
    for number, cells in _rows(sheet):
        for column, (last, cell) in carried.items():
            if number <= last:
                cells[column] = cell
        for column, last in last_rows.get(number, {}).items():
            if 0 <= column < len(cells) and plain(cells[column]) not in names:
                carried[column] = last, cells[column]
        yield number, cells


def _rows(sheet: CalamineSheet) -> Iterator[headers.Line]:
    for number, values in enumerate(sheet.iter_rows() if sheet.height else [], 1):
        cells = [as_text(value) for value in values]
        if "".join(cells).strip():
            yield number, cells


def _check_size(path: Path) -> None:
    """A sheet is loaded as a full rectangle of copied texts, so a small file could take all memory."""
    too_large = Refusal(f"It unpacks to more than the limit of {limits.WORKBOOK_BYTES // limits.MB} MB. Use CSV.")
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise too_large
        shared = [archive.read(name) for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml"]
        lengths = [text.end() - text.start() for xml in shared for text in _SHARED_TEXT.finditer(xml)]
        for xml in (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")):
            if _cells_spanned(xml) > limits.WORKBOOK_CELLS:
                raise Refusal(f"A sheet spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. Use CSV.")
            used = (int(cell[1]) for cell in _SHARED_CELL.finditer(xml))
            if sum(lengths[number] for number in used if number < len(lengths)) > limits.WORKBOOK_BYTES:
                raise too_large


def _cells_spanned(xml: bytes) -> int:
    columns, height = {b"A"}, 0
    for place in _CELL_PLACE.finditer(xml):
        columns.add(place[1])
        height = max(height, int(place[2]))
    return height * max(sum((c - 64) * 26**n for n, c in enumerate(reversed(column))) for column in columns)
