"""What the spellings of one name have in common, and the way back from there to offsets in the stored text."""

import html
import re
import unicodedata
from collections.abc import Sequence

ESCAPE = re.compile(r"&(?:amp|lt|gt|quot);")
# Each of these stands for one character.
_SQUEEZED = re.compile(rf"{ESCAPE.pattern}|  +")
_ALIKE = {"_": " ", "-": " ", "‐": " ", "‑": " ", "’": "'", "‘": "'", "´": "'", "İ": "i", "ı": "i"}
# "US" and "WHO" are also words; longer capitals, such as "NASA", seldom are.
SHORT_CAPITALS = 3


class _Folds(dict[int, str]):
    """A table for `str.translate` that fills itself. No character folds to nothing."""

    def __missing__(self, code: int) -> str:
        character = " " if chr(code).isspace() else chr(code)
        self[code] = _ALIKE.get(character) or unicodedata.normalize("NFKD", character).casefold()
        return self[code]


_FOLDS = _Folds()


def fold(text: str) -> str:
    """The text without its differences of case, spacing, escaping and Unicode form."""
    letters = text.translate(_FOLDS)
    if "&" not in letters and "  " not in letters:
        return letters
    return _SQUEEZED.sub(lambda match: html.unescape(match[0])[0], letters)


def origins(text: str) -> Sequence[int]:
    """For each offset in `fold(text)`, its end included, the offset in the text that it came from."""
    letters = text.translate(_FOLDS)
    offsets: Sequence[int] = range(len(text) + 1)
    if len(letters) != len(text):
        offsets = [offset for offset, character in enumerate(text + " ") for _ in _FOLDS[ord(character)]]
    if "&" in letters or "  " in letters:
        offsets = list(offsets)
        for match in reversed(list(_SQUEEZED.finditer(letters))):
            del offsets[match.start() + 1 : match.end()]
    return offsets


def name_key(name: str) -> str:
    """Equal for "Taylor Swift" and "taylor_swift"."""
    return fold(name).strip() or name


def tag_key(name: str) -> str:
    """The name as a hashtag or handle would spell it: "mcdonalds" for "McDonald's"."""
    return re.sub(r"(?<=\w)[ .'&]+(?=\w)", "", name_key(name))


def bare_key(name: str) -> str:
    """Equal for "New York", "#NewYork" and "@new_york"."""
    return tag_key(name).lstrip("#@")


def as_typed(text: str) -> str:
    """A mention as its author wrote it, on one line."""
    return " ".join(ESCAPE.sub(lambda match: html.unescape(match[0]), text).split())


def cased_letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", as_typed(text))))


def is_short_capitals(name: str) -> bool:
    return name.isupper() and sum(map(str.isalpha, name)) <= SHORT_CAPITALS
