"""Where a file's target stands in its tweet."""

import json
import re

from labeling.reading.records import quoted

Span = tuple[int, int]

_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot);")
_ESCAPED = {"&": "&(?:amp;)*", "<": "(?:<|&lt;)", ">": "(?:>|&gt;)", '"': '(?:"|&quot;)'}
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean put no space around a name.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")
_TAG_SO_FAR = re.compile(r"[#@]\w*$")
_PLURAL = re.compile(r"e?s(?![^\W_])", re.IGNORECASE)
# Such a name is also a word, or a part of many.
_SHORT = 3


class BadOffsets(ValueError):
    pass


def find(entity: str, text: str) -> list[Span]:
    """Mentions of a target that came without offsets: whole words or, failing that, a plural or a part of a tag."""
    name, is_short = _pattern(entity), len(entity) <= _SHORT
    whole = rf"(?<![^\W_]){name}(?![^\W_])"
    exact = list(re.finditer(whole, text)) if is_short and entity.isupper() else []
    if matches := exact or list(re.finditer(whole, text, re.IGNORECASE)):
        return [match.span() for match in matches]
    parts = (match.span() for match in re.finditer(name, text, re.NOFLAG if is_short else re.IGNORECASE))
    return [(a, b) for a, b in parts if _could_be_a_name(text, a, b)]


def from_offsets(entity: str, text: str, start: str, end: str) -> list[Span]:
    """Offsets in code points. Those counted another way are converted when that makes them slice out the name."""
    first, last = _whole_number(start), _whole_number(end)
    if 0 <= first < last <= len(text) and _marks(entity, text[first:last]):
        return [(first, last)]
    converted = [_from_unescaped(text, first, last)] if "&" in text else []
    if not text.isascii():
        converted += [_from_units(text, first, last, *coding) for coding in (("utf-16-le", 2), ("utf-8", 1))]
    shifted = [(first + a, last + b) for a, b in ((0, 0), (0, 1), (-1, 0), (1, 1), (-1, -1), (1, 0), (0, -1))]
    for a, b in shifted + converted:
        if 0 <= a < b <= len(text) and re.fullmatch(_pattern(entity), text[a:b], re.IGNORECASE):
            return [(a, b)]
    # The mention may be an alias, but an alias neither begins nor ends in a word or with a space.
    for a, b in [(first, last), *converted]:
        if 0 <= a < b <= len(text) and _could_be_a_name(text, a, b):
            return [(a, b)]
    _check(text, first, last)
    raise BadOffsets(f"Its offsets mark {quoted(text[first:last])}, not {quoted(entity)}.")


def _marks(entity: str, mention: str) -> bool:
    """A tag or a plural is one longer than the name, and yet its offsets are not off by one."""
    name = entity.casefold()
    return mention.casefold() == name or bool(re.fullmatch(rf"[#@$]?{_pattern(entity)}s?", mention, re.IGNORECASE))


def _pattern(entity: str) -> str:
    words = entity.replace("&amp;", "&").replace("_", " ").split() or [entity]
    return r"[\s_]*".join("".join(_ESCAPED.get(sign) or re.escape(sign) for sign in word) for word in words)


def _could_be_a_name(text: str, start: int, end: int) -> bool:
    ends_well = _may_part(text, end) or bool(_PLURAL.match(text, end))
    return text[start:end] == text[start:end].strip() and _may_part(text, start) and ends_well


def _may_part(text: str, place: int) -> bool:
    """Whether a name can begin or end here. It can before a number, as in iPhone4."""
    around = text[max(0, place - 1) : place + 1]
    is_in_word = len(around) == 2 and around.isalnum() and not (around[0].isalpha() and around[1].isdigit())
    return not is_in_word or bool(_UNSPACED.search(around) or _TAG_SO_FAR.search(text, 0, place))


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
    if end * unit > len(data):
        return start, end
    return len(data[: start * unit].decode(encoding, "ignore")), len(data[: end * unit].decode(encoding, "ignore"))


def _from_unescaped(text: str, start: int, end: int) -> Span:
    """From offsets in the text as it is shown, where "&amp;" is one character."""
    for escape in _ESCAPE.finditer(text):
        more = len(escape[0]) - 1
        start, end = start + more * (escape.start() < start), end + more * (escape.start() < end)
    return start, end
