"""Where a file's target stands in its tweet."""

import json
import re

from labeling.reading.records import quoted

Span = tuple[int, int]


class BadOffsets(ValueError):
    pass


def find(entity: str, text: str) -> list[Span]:
    """Mentions of a target that came without offsets: as whole words or, failing that, inside a word."""
    name = r"[\s_]*".join(map(re.escape, entity.replace("_", " ").split() or [entity]))
    whole = re.finditer(rf"(?<![^\W_]){name}(?![^\W_])", text, re.IGNORECASE)
    return [match.span() for match in whole] or [match.span() for match in re.finditer(name, text, re.IGNORECASE)]


def from_offsets(entity: str, text: str, start: str, end: str) -> list[Span]:
    """Offsets in code points. Those counted another way are converted when that makes them slice out the name."""
    first, last = _whole_number(start), _whole_number(end)
    readings = [(first, last), (first, last + 1), (first - 1, last)]
    if not text.isascii():
        readings += [_from_units(text, first, last, *coding) for coding in (("utf-16-le", 2), ("utf-8", 1))]
    for a, b in readings:
        if 0 <= a < b <= len(text) and text[a:b].casefold() == entity.casefold():
            return [(a, b)]
    _check(text, first, last)
    # The mention may be an alias, but an alias does not begin in the middle of a word.
    if first and text[first - 1 : first + 1].isalnum() and find(entity, text):
        raise BadOffsets(f"Its offsets mark {quoted(text[first:last])}, not {quoted(entity)}.")
    return [(first, last)]


def from_list(text: str, spans: str) -> list[Span]:
    try:
        pairs = [(int(start), int(end)) for start, end in json.loads(spans)]
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise BadOffsets(f"Its spans {quoted(spans)} are not a list of [start, end] pairs.") from error
    for pair in pairs:
        _check(text, *pair)
    return pairs


def _check(text: str, start: int, end: int) -> None:
    if not 0 <= start < end <= len(text):
        raise BadOffsets(f"Its offsets {start} to {end} do not fit a text of {len(text)} characters.")


def _whole_number(cell: str) -> int:
    try:
        if (number := float(cell)).is_integer():
            return int(number)
    except ValueError:
        pass
    raise BadOffsets(f"Its offset {quoted(cell)} is not a whole number.")


def _from_units(text: str, start: int, end: int, encoding: str, unit: int) -> Span:
    data = text.encode(encoding)
    return len(data[: start * unit].decode(encoding, "ignore")), len(data[: end * unit].decode(encoding, "ignore"))
