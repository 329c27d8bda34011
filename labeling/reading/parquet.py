"""Parquet."""

from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.compute as pc
import pyarrow.parquet

from labeling.errors import Refusal
from labeling.reading import limits
from labeling.reading.archives import room_for, too_large
from labeling.reading.choices import Choices
from labeling.reading.column_names import plain
from labeling.reading.items import table_of
from labeling.reading.records import Table, quoted

_BATCH_ROWS = 500
_LEAST_BYTES_A_ROW = 16


def read_parquet(path: Path, choices: Choices, names: Collection[str]) -> Table:
    reached, total = 0, 1

    def items() -> Iterator[tuple[int, Any]]:
        nonlocal reached, total
        try:
            metadata = pyarrow.parquet.read_metadata(path)
            total = max(1, metadata.num_rows)
            _check_size(metadata, path)
            with pyarrow.parquet.ParquetFile(path, buffer_size=limits.MB, pre_buffer=False) as file:
                ranges = _named_ranges(file.schema_arrow)
                for batch in file.iter_batches(_batch_rows(path), use_threads=False):
                    for name, numbers in ranges.items():
                        batch = batch.append_column(name, pyarrow.array(numbers[reached : reached + batch.num_rows]))
                    yield from enumerate(_decoded(batch, names).to_pylist(), reached + 1)
                    reached += batch.num_rows
        except (pyarrow.ArrowException, OSError) as error:
            raise Refusal("It cannot be read as Parquet: it is damaged or cut short.") from error

    return table_of(items(), "Parquet", choices, lambda: reached / total)


def _named_ranges(schema: Any) -> dict[str, range]:
    """pandas saves an index of evenly spaced ids as a description, and not as a column."""
    try:
        indexes = (schema.pandas_metadata or {}).get("index_columns", [])
        ranges = [index for index in indexes if isinstance(index, dict) and index["name"] not in (None, *schema.names)]
        return {str(index["name"]): range(index["start"], index["stop"], index["step"]) for index in ranges}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise pyarrow.ArrowInvalid from error


def _decoded(batch: Any, names: Collection[str]) -> Any:
    """Some writers save text as bytes. Bytes that are no text matter only in a column that is used."""
    for place, field in enumerate(batch.schema):
        if field.type in (pyarrow.binary(), pyarrow.large_binary()):
            try:
                batch = batch.set_column(place, field.name, batch.column(place).cast(pyarrow.large_string()))
            except pyarrow.ArrowInvalid as error:
                if plain(field.name) in names:
                    raise Refusal(f"Its column {quoted(field.name)} is not UTF-8 text. Save it as strings.") from error
    return batch


def _check_size(metadata: Any, path: Path) -> None:
    size = sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups))
    if max(size, _LEAST_BYTES_A_ROW * metadata.num_rows) > room_for(path):
        raise too_large(path)


def _batch_rows(path: Path) -> int:
    """A value that is stored once may fill every row, so a file with a huge one is read in smaller batches."""
    columns = [column.path for column in pyarrow.parquet.read_metadata(path).schema]
    longest = 1
    with pyarrow.parquet.ParquetFile(path, read_dictionary=columns) as file:
        for group in range(file.num_row_groups):
            for batch in islice(file.iter_batches(1, [group]), 1):
                for column in filter(lambda c: pyarrow.types.is_dictionary(c.type), batch.columns):
                    longest = max(longest, pc.max(pc.binary_length(column.dictionary)).as_py() or 0)
    return max(1, min(_BATCH_ROWS, 16 * limits.MB // longest))
