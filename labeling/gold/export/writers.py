"""A writer for each format. Only a table's own columns are written, whatever else a row holds."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import orjson

from labeling.errors import Refusal
from labeling.gold.export.guard import guarded_csv
from labeling.gold.export.tables import Kind, Row, Table

Write = Callable[[list[Row]], None]
Writer = AbstractContextManager[Write]

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
_BY_LABEL = (Kind.COUNTS, Kind.PROBABILITIES)
# JSON allows them bare, but many programs end a line at them.
_LINE_BREAKS = {sign.encode(): b"\\u%04x" % ord(sign) for sign in "\x85\u2028\u2029"}


@contextmanager
def jsonl(path: Path, table: Table) -> Iterator[Write]:
    blank = dict.fromkeys(table.columns)

    def write(rows: list[Row]) -> None:
        for row in rows:
            item = blank | row
            # A row's other fields come after the columns, so they are the ones that popitem takes.
            for _ in range(len(item) - len(blank)):
                item.popitem()
            line = orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE)
            for sign, escape in () if line.isascii() else _LINE_BREAKS.items():
                line = line.replace(sign, escape)
            file.write(line)

    with path.open("wb", buffering=2**20) as file:
        yield write


@contextmanager
def parquet(path: Path, table: Table) -> Iterator[Write]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    plain = {Kind.TEXT: pa.string(), Kind.INTEGER: pa.int64(), Kind.NUMBER: pa.float64(), Kind.FLAG: pa.bool_()}

    def type_of(column: str, kind: Kind) -> Any:
        if kind in _BY_LABEL:
            each = pa.int64() if kind == Kind.COUNTS else pa.float64()
            return pa.struct([(key, each) for key in table.keys_of(column)])
        return pa.list_(pa.list_(pa.int64())) if kind == Kind.SPANS else plain[kind]

    schema = pa.schema([(column, type_of(column, kind)) for column, kind in table.columns.items()])
    with ParquetWriter(path, schema) as file:
        yield lambda rows: file.write_table(pa.Table.from_pylist(rows, schema))


@contextmanager
def csv(path: Path, table: Table, *, exact: bool) -> Iterator[Write]:
    header, cells_of = _flattened(table)
    words = {True: "true", False: "false"}
    with guarded_csv(path, header, exact=exact) as write:
        yield lambda rows: write([[words[c] if type(c) is bool else c for c in cells_of(row)] for row in rows])


@contextmanager
def xlsx(path: Path, table: Table) -> Iterator[Write]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    header, cells_of = _flattened(table)
    workbook = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    sheet = _Sheet(workbook, table.name)
    try:
        sheet.add([header])
        yield lambda rows: sheet.add([cells_of(row) for row in rows])
    finally:
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None


class _Sheet:
    """Every string is a text cell in the Text format, so that it stays text even when someone edits it."""

    def __init__(self, workbook: Any, name: str) -> None:
        self.name, self.sheet, self.height = name, workbook.add_worksheet(name), 0
        self.as_text = workbook.add_format({"num_format": "@"})
        self.sheet.freeze_panes(1, 0)

    def add(self, rows: list[list[Any]]) -> None:
        if self.height + len(rows) > SHEET_ROWS:
            raise Refusal(f"The {self.name} need more than a sheet's {SHEET_ROWS:,} rows. Choose another format.")
        for cells in rows:
            for place, cell in enumerate(cells):
                if isinstance(cell, str):
                    self._add_text(place, cell)
                elif cell is not None:
                    self.sheet.write(self.height, place, cell)
            self.height += 1

    def _add_text(self, place: int, text: str) -> None:
        if len(text) > CELL_CHARACTERS:
            raise Refusal(f"A cell of the {self.name} has over {CELL_CHARACTERS:,} characters. Choose another format.")
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own rich-text markup, and write it unescaped.
            self.sheet.write_rich_string(self.height, place, text[0], text[1], text[2:], self.as_text)
        elif text:
            self.sheet.write_string(self.height, place, text, self.as_text)


def _flattened(table: Table) -> tuple[list[str], Callable[[Row], list[Any]]]:
    """For a spreadsheet: a column for each label's count, and spans as JSON."""
    keys = {column: table.keys_of(column) for column, kind in table.columns.items() if kind in _BY_LABEL}
    header = [f"{c}.{key}" if key else c for c in table.columns for key in keys.get(c, [""])]

    def cells_of(row: Row) -> list[Any]:
        cells: list[Any] = []
        for value in map(row.get, table.columns):
            if type(value) is dict:
                cells += value.values()
            else:
                cells.append(orjson.dumps(value).decode() if type(value) is list else value)
        return cells

    return header, cells_of
