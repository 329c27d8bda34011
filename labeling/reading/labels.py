"""A file's spellings and codes, as a study's labels."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from labeling.errors import Refusal
from labeling.reading.records import quoted

STS_GOLD_CODES = {"0": "negative", "2": "neutral", "4": "positive", "6": "mixed", "8": "other"}
NOT_THIS_ENTITY = "not-this-entity"

_SPELLINGS = {
    "negative": "neg negativo negativa negatif negativ",
    "neutral": "neu neut neutro neutra neutre objective objectiveorneutral",
    "positive": "pos positivo positiva positif positiv",
    "mixed": "mix mixto mixte",
    "other": "otro autre",
}
_MEANING = {spelling: label for label, others in _SPELLINGS.items() for spelling in [label, *others.split()]}
_NO_LABEL = {"", "na", "n/a", "#n/a", "nan", "null", "-"}
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?(e[-+]?\d+)?")


def fold(value: str) -> str:
    """What is left of a label when case, accents, spacing and the spelling of a number are set aside."""
    value = unicodedata.normalize("NFKD", value).casefold().strip().strip("\"'").replace("−", "-")
    if _NUMBER.fullmatch(value):
        return f"{float(value.replace(',', '.')):.15g}"
    return re.sub(r"[\s_\u0300-\u036f\u200b-\u200f\ufeff]|(?<=\w)-(?=\w)|\.$", "", value)


def is_sentiment(value: str) -> bool:
    return fold(value) in _MEANING


def is_code(value: str) -> bool:
    return bool(_NUMBER.fullmatch(fold(value)))


def is_blank(value: str) -> bool:
    return fold(value) in _NO_LABEL


def from_strengths(positive: float, negative: float) -> str:
    """SS-Tweet's two strengths as one label, by the rule in section 2 of Saif et al. (2013)."""
    positive, negative = abs(positive), abs(negative)
    if positive == negative:
        return "neutral"
    return "positive" if positive > 1.5 * negative else "negative"


class LabelReader:
    """Reads cells as the labels of `scheme`. Without a scheme, any word is a label; a number never is."""

    def __init__(self, scheme: Iterable[str] | None, mapping: Mapping[str, str], *, open_ended: bool = False) -> None:
        self.open_ended = open_ended or scheme is None
        self.scheme = list(_SPELLINGS if scheme is None else scheme)
        self._by_spelling = {fold(label): label for label in self.scheme}
        self._by_meaning = {_MEANING[key]: label for key, label in self._by_spelling.items() if key in _MEANING}
        self._mapping = {fold(value): label for value, label in mapping.items()}
        self._known: dict[str, str] = {}

    def find(self, value: str) -> str | None:
        """The label, "" for a cell that holds none, or None for a value that the scheme lacks."""
        value = self._mapping.get(fold(value), value)
        if value in self.scheme:
            return value
        key = fold(value)
        if key in self._by_spelling:
            return self._by_spelling[key]
        if key == fold(NOT_THIS_ENTITY):
            return NOT_THIS_ENTITY
        return "" if key in _NO_LABEL else self._by_meaning.get(_MEANING.get(key, ""))

    def needs_map(self, value: str) -> bool:
        """Whether only the map makes it a label."""
        key = fold(value)
        return key in self._mapping and key not in self._by_spelling and key not in _MEANING

    def read(self, value: str, line: int) -> str:
        if value not in self._known:
            label = self.find(value)
            self._known[value] = self._adopt(value, line) if label is None else label
        return self._known[value]

    def _adopt(self, value: str, line: int) -> str:
        label = " ".join(self._mapping.get(fold(value), value).split())
        if is_code(label):
            raise Refusal(
                f"Line {line} has the label code {quoted(label)}, and codes are never guessed. Say what each one "
                "means in the preview, or as in --map 0=negative,4=positive; or give --label - for none."
            )
        if not self.open_ended:
            raise Refusal(
                f"Line {line} has the unknown label {quoted(label)}; the study has {', '.join(self.scheme)}. "
                "Map it in the preview or with --map, or list every label with --labels."
            )
        self.scheme.append(label)
        self._by_spelling[fold(label)] = label
        return label
