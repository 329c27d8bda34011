"""Parquet."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.compute as pc
import pyarrow.parquet

from labeling.errors import Refusal
from labeling.reading import limits
from labeling.reading.archives import room_for, too_large
from labeling.reading.items import table_of
from labeling.reading.records import Table

_BATCH_ROWS = 500
_LEAST_BYTES_A_ROW = 16


def read_parquet(path: Path) -> Table:
    reached, total = 0, 1

    def items() -> Iterator[tuple[int, Any]]:
        nonlocal reached, total
        try:
            metadata = pyarrow.parquet.read_metadata(path)
            total = max(1, metadata.num_rows)
            _check_size(metadata, path)
            with pyarrow.parquet.ParquetFile(path, buffer_size=limits.MB, pre_buffer=False) as file:
                for batch in file.iter_batches(_batch_rows(path), use_threads=False):
                    yield from enumerate(batch.to_pylist(), reached + 1)
                    reached += batch.num_rows
        except (pyarrow.ArrowException, OSError) as error:
            raise Refusal("It cannot be read as Parquet: it is damaged or cut short.") from error

    return table_of(items(), "Parquet", lambda: reached / total)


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
