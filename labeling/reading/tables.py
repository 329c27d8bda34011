"""Any supported file as a table. The format is told by the content, whatever the file is called."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from labeling.errors import Refusal
from labeling.reading import archives, items, json_values
from labeling.reading.choices import FILE_NAME, Choices
from labeling.reading.column_names import PLAIN_NAMES, plain
from labeling.reading.decoding import lines_of, open_text
from labeling.reading.delimited import read_delimited
from labeling.reading.records import Cells, LeftOut, Record, Table

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or locked Excel workbook",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"PK\x03\x04": "an archive inside an archive",
    b"\x1f\x8b": "an archive inside an archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!": "a RAR archive",
    b"BZh9": "a bzip2 archive",
    b"\xfd7zX": "an xz archive",
}
_MARKUP = re.compile(r"\s*<(!doctype|html|\?xml)", re.IGNORECASE)
_GUARDED = re.compile(r"'+[=+\-@\t\r]")


def read_table(path: Path, expected: Collection[str] = (), choices: Choices | None = None) -> Iterator[Record]:
    """Each row's line and cells. Columns that spell an `expected` name get that name; a broken row is refused."""
    spelling = {plain(name): name for name in expected}
    with archives.unpacked([path]) as files:
        for file in files:
            with open_table(file, choices or Choices(), spelling or PLAIN_NAMES) as table:
                for record in table.records:
                    if isinstance(record, LeftOut):
                        raise Refusal(f"Line {record.line} cannot be read. {record.reason}")
                    line, cells = record
                    yield line, {spelling.get(plain(name), name): cell for name, cell in cells.items()}


@contextmanager
def open_table(path: Path, choices: Choices, names: Collection[str] = PLAIN_NAMES) -> Iterator[Table]:
    """`names` are the plain column names that mark the header. A refusal inside the context gets the file's name."""
    names = {*names, *(plain(name) for name in choices.named_columns if not name.isdecimal())}
    try:
        with ExitStack() as stack:
            table = _table(path, choices, names, stack)
            table.name, table.reopen = path.name, lambda: open_table(path, choices, names)
            if table.columns[-1:] == ["guarded"]:
                table.columns, table.records = table.columns[:-1], map(_unguarded, table.records)
            if choices.annotator == FILE_NAME and FILE_NAME not in table.columns:
                table.columns.append(FILE_NAME)
                table.records = (_signed(record, path.stem) for record in table.records)
            yield table
    except Refusal as refusal:
        raise type(refusal)(f"{path.name}: {refusal}") from refusal


def _table(path: Path, choices: Choices, names: Collection[str], stack: ExitStack) -> Table:
    signature = archives.signature(path)
    # These two load large libraries.
    if signature == b"PAR1":
        from labeling.reading.parquet import read_parquet

        return read_parquet(path, choices, names)
    if signature == b"PK\x03\x04" and archives.is_workbook(path):
        from labeling.reading.workbooks import read_workbook

        return read_workbook(path, choices, names)
    for start, kind in _OTHER_FORMATS.items():
        if signature.startswith(start):
            raise Refusal(f"It is {kind}. Save the tweets as CSV, XLSX, JSON or Parquet.")
    return _text_table(path, choices, names, stack)


def _text_table(path: Path, choices: Choices, names: Collection[str], stack: ExitStack) -> Table:
    text, size = stack.enter_context(open_text(path, choices.encoding)), max(1, path.stat().st_size)
    head, suffix = text.read(4096), path.suffix.lower()
    text.seek(0)

    def share_read() -> float:
        return os.lseek(text.fileno(), 0, os.SEEK_CUR) / size

    if _MARKUP.match(head) or head.count("\0") > 8:
        raise Refusal("It is a web page or a binary file. Save the tweets as CSV, XLSX, JSON or Parquet.")
    if json_values.looks_like_json(head) or suffix in (".json", ".jsonl", ".ndjson", ".js"):
        table = items.table_of(json_values.values_in(text), "JSON", choices, share_read)
    else:
        table = read_delimited(lines_of(text), suffix, choices, names, share_read)
    table.encoding = text.encoding
    return table


def _signed(record: Record | LeftOut, annotator: str) -> Record | LeftOut:
    return record if isinstance(record, LeftOut) else (record[0], record[1] | {FILE_NAME: annotator})


def _unguarded(record: Record | LeftOut) -> Record | LeftOut:
    """Goldfinch's own CSV puts an apostrophe before a cell that a spreadsheet would run, and flags the row."""
    if isinstance(record, LeftOut):
        return record
    cells: Cells = record[1]
    if cells.pop("guarded", ""):
        cells = {name: cell[1:] if _GUARDED.match(cell) else cell for name, cell in cells.items()}
    return record[0], cells
