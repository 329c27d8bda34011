"""The values in a JSON file, one at a time: JSON Lines, an array of any length, or an account archive's script."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from labeling.errors import Refusal
from labeling.reading import limits
from labeling.reading.decoding import BYTE_ORDER_MARK, lines_of
from labeling.reading.records import LeftOut

Values = Iterator[tuple[int, Any] | LeftOut]

TOO_DEEP = f"Its JSON is nested deeper than the limit of {limits.NESTING} levels."
_SCRIPT = r"window\.YTD\.[\w.]+\s*=\s*"
_OPENING = re.compile(rf'\ufeff?\s*({_SCRIPT}|\{{\s*"[^"\n]*"\s*:|\[\s*(\{{|\]\s*$|"[^"\n]*"\s*[,\]]))')
_ARRAY = re.compile(rf"\ufeff?\s*({_SCRIPT})?\[")
_WRAPPED_ARRAY = re.compile(r'"(data|tweets|statuses|results|items|records|rows|posts)"\s*:\s*\[')
_BETWEEN = re.compile(r"[\s,;\ufeff]*")
# Hand-edited files hold raw tabs and line breaks in their strings.
_DECODER = json.JSONDecoder(strict=False)


def looks_like_json(head: str) -> bool:
    return bool(_OPENING.match(head))


def values_in(text: TextIO) -> Values:
    head = text.read(limits.RECORD_CHARACTERS // 2)
    if array := _ARRAY.match(head):
        return _stream(text, head, array.end(), in_array=True)
    if any(_is_object(line) for line in head.split("\n", 20)[:20]):
        text.seek(0)
        return _one_a_line(text)
    if len(head) == limits.RECORD_CHARACTERS // 2 and (array := _WRAPPED_ARRAY.search(head, 0, 10_000)):
        return _stream(text, head, array.end(), in_array=True, is_wrapped=True)
    return _stream(text, head, 0, in_array=False)


def _is_object(line: str) -> bool:
    try:
        return line.lstrip("\ufeff").startswith("{") and bool(_DECODER.decode(line.strip("\ufeff\r,")))
    except (ValueError, RecursionError):
        return False


def _one_a_line(text: TextIO) -> Values:
    for number, line in enumerate(lines_of(text), 1):
        line = line.removeprefix(BYTE_ORDER_MARK)
        try:
            yield number, _DECODER.decode(line.rstrip().removesuffix(","))
        except RecursionError as error:
            raise Refusal(TOO_DEEP) from error
        except ValueError:
            if line.strip():
                yield LeftOut(number, "It is not valid JSON.")


def _stream(text: TextIO, buffer: str, start: int, *, in_array: bool, is_wrapped: bool = False) -> Values:
    """Values that follow one another in `buffer` and then in `text`, each with the line it starts on."""
    line, counted = 1, 0
    while True:
        start = _BETWEEN.match(buffer, start).end()  # type: ignore[union-attr]
        line, counted = line + buffer.count("\n", counted, start), start
        if in_array and buffer.startswith("]", start):
            if is_wrapped:
                return
            following = _ARRAY.match(buffer, start + 1)
            start, in_array = following.end() if following else start + 1, bool(following)
            continue
        try:
            value, start = _DECODER.raw_decode(buffer, start)
        except RecursionError as error:
            raise Refusal(TOO_DEEP) from error
        except ValueError as error:
            # The value may only be cut off by the end of the buffer.
            buffer, start, counted = buffer[start:], 0, 0
            if len(buffer) < limits.RECORD_CHARACTERS and (more := text.read(limits.RECORD_CHARACTERS // 4)):
                buffer += more
            elif buffer or in_array:
                raise _broken(line, buffer, error) from error
            else:
                return
        else:
            yield line, value


def _broken(line: int, buffer: str, error: ValueError) -> Refusal:
    cause = getattr(error, "msg", "A number is too long").removesuffix(" at").removesuffix(" starting")
    if len(buffer) >= limits.RECORD_CHARACTERS:
        cause += f", or it is longer than the limit of {limits.RECORD_CHARACTERS:,} characters"
    return Refusal(f"The value that starts on line {line} is not valid JSON. {cause}.")
