"""How much a file may hold. docs/import.md states the same figures."""

from collections.abc import Sized

from labeling.errors import Refusal

MB = 1024**2

FILE_BYTES = 4096 * MB
UNPACKED_BYTES = 4096 * MB
# Tweets pack about 3 to 20 times. Past the allowance, a far higher ratio is refused without unpacking the rest.
PACKING_RATIO = 200
PACKING_ALLOWANCE = 64 * MB
FILES = 1000
# A workbook is held in memory whole.
WORKBOOK_BYTES = 256 * MB
WORKBOOK_CELLS = 8_000_000
# A line or one JSON value, which may be a whole page of tweets.
RECORD_CHARACTERS = 8 * MB
ROW_CHARACTERS = 100_000
COLUMNS = 2000
NESTING = 64
TEXT_CHARACTERS = 25_000
NAME_CHARACTERS = 150


def check_columns(columns: Sized) -> None:
    if len(columns) > COLUMNS:
        raise Refusal(f"It has more than the limit of {COLUMNS:,} columns.")
