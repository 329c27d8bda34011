"""Bytes as text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import chardet

from labeling.errors import Refusal
from labeling.reading import limits
from labeling.reading.records import quoted

_EXAMINED_BYTES = 4 * limits.MB
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
# Below this, Mac Roman and damaged UTF-8 often pass for Windows-1252.
_CONFIDENT = 1 / 3


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[io.TextIOWrapper]:
    """Open with line ends untouched. A byte that does not fit the encoding is refused, never replaced."""
    encoding = encoding or _encoding_of(path)
    try:
        text = path.open(encoding=encoding, newline="")
    except LookupError as error:
        raise Refusal(f"{quoted(encoding)} is not an encoding. Try utf-8, windows-1252 or utf-16.") from error
    try:
        with text:
            yield text
    except UnicodeError as error:
        raise Refusal(
            f"It is not valid {encoding} text, and its encoding cannot be told for sure. Save it as UTF-8, "
            "or name its encoding in the preview or with --encoding (Excel often writes windows-1252)."
        ) from error


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        found = chardet.detect(file.read(_EXAMINED_BYTES), max_bytes=_EXAMINED_BYTES, include_encodings=_ENCODINGS)
    # ASCII so far may go on as UTF-8.
    is_told = found["confidence"] >= _CONFIDENT and found["encoding"] != "ascii"
    return (is_told and found["encoding"]) or "utf-8"


def lines_of(text: TextIO) -> Iterator[str]:
    """Lines with their ends, without the byte-order marks that joined or named-encoding files keep."""
    while line := text.readline(limits.RECORD_CHARACTERS):
        if len(line) == limits.RECORD_CHARACTERS:
            raise Refusal(f"It has a line longer than the limit of {limits.RECORD_CHARACTERS:,} characters.")
        yield line.removeprefix("\ufeff")
