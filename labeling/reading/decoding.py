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

# Files that were joined have one where each began, so it is also taken off the start of a row.
BYTE_ORDER_MARK = "\ufeff"
# Only these can be told for sure. A guess among the one-byte encodings would store wrong accents unnoticed.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[io.TextIOWrapper]:
    """Open with line ends untouched. A byte that does not fit the encoding is refused, never replaced."""
    try:
        text = path.open(encoding=encoding or _encoding_of(path), newline="")
    except LookupError as error:
        raise Refusal(f"{quoted(encoding)} is not an encoding. Try utf-8, windows-1252 or utf-16.") from error
    try:
        with text:
            yield text
    except UnicodeError as error:
        raise Refusal(
            f"It is not valid {text.encoding} text, and its encoding cannot be told for sure. Save it as UTF-8, "
            "or name its encoding in the preview or with --encoding (Excel often writes windows-1252)."
        ) from error


def _encoding_of(path: Path) -> str | None:
    with path.open("rb") as file:
        return chardet.detect(file.read(limits.MB), include_encodings=_UNICODE, no_match_encoding="utf-8")["encoding"]


def lines_of(text: TextIO) -> Iterator[str]:
    """Lines with their ends, without the byte-order mark that a named encoding keeps."""
    mark = BYTE_ORDER_MARK
    while line := text.readline(limits.RECORD_CHARACTERS):
        if len(line) == limits.RECORD_CHARACTERS:
            raise Refusal(f"It has a line longer than the limit of {limits.RECORD_CHARACTERS:,} characters.")
        yield line.removeprefix(mark)
        mark = ""
