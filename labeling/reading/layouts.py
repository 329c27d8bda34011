"""Published layouts, known by their columns or, without a header, by what their cells look like."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from labeling.reading import labels
from labeling.reading.column_names import plain
from labeling.reading.records import LeftOut, Record

Records = Iterator[Record | LeftOut]

TOTALS = "STS-Gold totals"


@dataclass(frozen=True)
class Layout:
    name: str
    columns: list[str]
    codes: dict[str, str] = field(default_factory=dict)
    convert: Callable[[Records], Records] = iter


def _label_strengths(records: Records) -> Records:
    for record in records:
        if not isinstance(record, LeftOut):
            line, cells = record
            strengths = [cells.get(f"{side} strength", "").strip() for side in ("positive", "negative")]
            if not all(re.fullmatch(_STRENGTH, strength) for strength in strengths):
                yield LeftOut(line, "Its two strengths are not numbers from 1 to 5.", cells)
                continue
            cells["label"] = labels.from_strengths(*map(float, strengths))
        yield record


def _drop_deleted(records: Records) -> Records:
    for record in records:
        if not isinstance(record, LeftOut) and record[1].get("text") == "Not Available":
            yield LeftOut(record[0], "The tweet was deleted before it was downloaded.", record[1])
        else:
            yield record


_ID = r"\d{6,}(\.0)?|\d{1,3}([,.\s]\d{3}){2,}|[A-Z]{1,3}\d+|\d(\.\d+)?E\+\d+"
_STRENGTH = r"-?[1-5](\.\d+)?"
_LABEL = r'(?i)"?(positive|negative|neutral|objective(-OR-neutral)?|off topic)"?'
_DATE = r"\w{3} \w{3} \d\d [\d:]{8} \S+ \d{4}"
_ANY = r"(?s).*"

_SENTIMENT140 = Layout("Sentiment140", ["label", "id", "date", "query", "author", "text"], labels.STS_GOLD_CODES)
_SS_TWEET = Layout("SS-Tweet", ["positive strength", "negative strength", "text", "label"], convert=_label_strengths)


def _semeval(*columns: str) -> Layout:
    return Layout("SemEval", list(columns), convert=_drop_deleted)


_BY_CELLS = [
    ([r"[024](\.0)?", r"\d+(\.0)?", _DATE, _ANY, _ANY, _ANY], _SENTIMENT140),
    ([_STRENGTH, _STRENGTH, r"(?s).*[^\d\s].*"], _SS_TWEET),
    ([_ID, _LABEL, _ANY], _semeval("id", "label", "text")),
    ([_ID, _LABEL, _ANY, _DATE], _semeval("id", "label", "text", "date")),
    ([_ID, r"[A-Z]{0,3}\d+", _LABEL, _ANY], _semeval("id", "author", "label", "text")),
    ([_ID, _ANY, _LABEL + "|-?[012]", _ANY], _semeval("id", "target", "label", "text")),
]
_BY_HEADER = {
    "id polarity tweet": Layout("STS-Gold tweets", [], labels.STS_GOLD_CODES),
    "entity entitysentiment tweetid": Layout("STS-Gold targets", [], labels.STS_GOLD_CODES),
    "date flag ids target text user": Layout("Sentiment140", [], labels.STS_GOLD_CODES),
    "entity mixed negative neutral other positive": Layout(TOTALS, []),
}


def by_header(names: list[str]) -> Layout | None:
    keys = [plain(name) for name in names if name.strip()]
    if keys == ["meanpos", "meanneg", "tweet"]:
        return _SS_TWEET
    columns = set(keys) - {"guarded"}
    return next((layout for header, layout in _BY_HEADER.items() if set(header.split()) == columns), None)


def by_cells(rows: list[list[str]], is_tabbed: bool) -> Layout | None:
    """The layout that most rows fit, unless the first is a header. All but Sentiment140 are published with tabs."""
    for patterns, layout in _BY_CELLS if is_tabbed else _BY_CELLS[:1]:
        if 2 * sum(_fits(row, patterns) for row in rows) > len(rows):
            return layout if any(sign.isdigit() for cell in rows[0][:2] for sign in cell) else None
    return _by_content(rows)


def _fits(row: list[str], patterns: list[str]) -> bool:
    return len(row) == len(patterns) and all(re.fullmatch(p, c.strip()) for p, c in zip(patterns, row, strict=True))


def _by_content(rows: list[list[str]]) -> Layout | None:
    """Where even the first row holds a label or a tweet's id, there is no header."""
    width = len(rows[0])
    if width < 2 or not any(labels.is_sentiment(cell) or re.fullmatch(r"\d{9,}", cell) for cell in rows[0]):
        return None
    names = name_by_content(rows)
    return Layout("", names) if {"label", "label 1", "id"} & set(names) else None


def name_by_content(rows: list[list[str]]) -> list[str]:
    """Names for columns that have none: the wordiest is the text, and ids and labels show what they are."""
    width = max(map(len, rows))
    columns = [[row[n].strip() for row in rows if n < len(row) and row[n].strip()] for n in range(width)]
    names = [f"column {n + 1}" for n in range(width)]
    labelled = [n for n, cells in enumerate(columns) if 2 * sum(map(labels.is_sentiment, cells)) > len(cells)]
    for count, n in enumerate(labelled, 1):
        names[n] = "label" if len(labelled) == 1 else f"label {count}"
    ids = [n for n, cells in enumerate(columns) if cells and all(re.fullmatch(_ID, cell) for cell in cells)]
    if ids:
        names[ids[0]] = "id"
    rest = [n for n in range(width) if n not in labelled + ids] or [0]
    names[max(rest, key=lambda n: sum(sign.isalpha() for cell in columns[n] for sign in cell))] = "text"
    return names
