"""Where words, emoji and links begin and end in a tweet."""

import re
from functools import cache

import regex

from labeling.entities.spelling import ESCAPE

Span = tuple[int, int]

_UNSPACED = "".join(
    rf"\p{{scx={script}}}" for script in ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
)
# Korean has spaces, but joins particles to a name. Selectors and keycaps belong to emoji.
_WORD_CHARACTER = regex.compile(rf"[a-z[[\p{{L}}\p{{Mn}}\p{{Mc}}\p{{Nd}}_]--[{_UNSPACED}\p{{VS}}]]]", regex.V1)
_ACCENT = regex.compile(r"[[\p{Mn}\p{Mc}]--\p{VS}]", regex.V1)
_CLUSTER = regex.compile(rf"{ESCAPE.pattern}|\X")
_LINK = re.compile(
    r"(?:https?://|\bwww\.)[!-~]+|(?<![\w.-])[\w.-]+(?:\.[a-z]{2,}/|@[\w-]+\.[a-z])[!-~]*", re.IGNORECASE | re.ASCII
)
_SIGN_OF_A_LINK = re.compile(r"/|\.\w")


@cache
def _is_word_character(character: str) -> bool:
    return bool(_WORD_CHARACTER.match(character))


@cache
def _is_accent(character: str) -> bool:
    return bool(_ACCENT.match(character))


def splits_word(text: str, offset: int) -> bool:
    """In a script without spaces any two letters may belong to different words."""
    if not 0 < offset < len(text):
        return False
    after = text[offset]
    return (_is_word_character(after) and _is_word_character(text[offset - 1])) or _is_accent(after)


def links_in(text: str) -> list[Span]:
    """Web and mail addresses. A bare "amazon.com" is a mention, not a link."""
    return [match.span() for match in _LINK.finditer(text)] if _SIGN_OF_A_LINK.search(text) else []


def overlaps(span: Span, others: list[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def snap(text: str, start: int, end: int) -> Span | None:
    """The selection without its outer spaces, grown to whole words and emoji. None if it holds nothing."""
    selected = text[start:end]
    if not selected.strip():
        return None
    first, last = start + len(selected) - len(selected.lstrip()), start + len(selected.rstrip())
    edges = [match.start() for match in _CLUSTER.finditer(text) if not splits_word(text, match.start())]
    return max(edge for edge in edges if edge <= first), min(edge for edge in [*edges, len(text)] if edge >= last)
