"""Parquet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from labeling.errors import Refusal
from labeling.reading import limits
from labeling.reading.archives import room_for, too_large
from labeling.reading.items import table_of
from labeling.reading.records import Table

_BATCH_ROWS = 2000


def read_parquet(path: Path) -> Table:
    reached, total = 0, 1

    def items() -> Iterator[tuple[int, Any]]:
        nonlocal reached, total
        try:
            with pyarrow.parquet.ParquetFile(path, buffer_size=limits.MB, pre_buffer=False) as file:
                total = max(1, file.metadata.num_rows)
                _check_size(file.metadata, path)
                for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                    yield from enumerate(batch.to_pylist(), reached + 1)
                    reached += batch.num_rows
        except (pyarrow.ArrowException, OSError) as error:
            raise Refusal("It cannot be read as Parquet: it is damaged or cut short.") from error

    return table_of(items(), "Parquet", lambda: reached / total)


def _check_size(metadata: Any, path: Path) -> None:
    if sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups)) > room_for(path):
        raise too_large(path)
