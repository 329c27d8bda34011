"""Which column holds what."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from labeling.errors import Refusal
from labeling.reading import labels
from labeling.reading.choices import NO_COLUMN, Choices
from labeling.reading.records import Cells, quoted

# For each role, its plain names, the surest first.
_NAMES = {
    "text": "fulltext text tweettext tweet tweetcontent rawcontent content sentimenttext posttext post message body "
    "sentence tweets texto texte tuit",
    "id": "tweetid idstr statusid postid id ids textid itemid messageid",
    "label": "label sentiment polarity entitysentiment sentimentlabel goldlabel gold labels class rating vote "
    "annotation choice etiqueta sentimiento polaridad",
    "annotator": "annotator annotatorid annotatorname worker workerid rater raterid coder coderid judge labeler "
    "labeller",
    "target": "target entity targetentity aspect aspectterm",
    "start": "start startoffset targetstart begin from",
    "end": "end endoffset targetend stop to",
    "spans": "spans",
    "concept": "spantag concept entitytype",
    "author": "author authorusername username screenname userscreenname userusername authorname user handle authorid",
    "date": "createdat date tweetdate tweetcreated datetime timestamp postedat pubdategmt pubdate time",
    "language": "lang language",
}
PLAIN_NAMES = frozenset(name for names in _NAMES.values() for name in names.split())
LONE_NAMES = frozenset(f"{_NAMES['text']} {_NAMES['target']} id tweetid".split())
_ONE_OF_MANY = re.compile(r"(label|rating|sentiment|vote|annotation|annotator|rater|coder|judge|worker)\d+")
_ABOUT_LABELS = re.compile(r"label|sentiment|polarity")
# No model's label may become a vote or gold unless the user names its column.
_FROM_A_MODEL = re.compile(r"pred|model|auto|vader|textblob|bert|gpt|llm|score|confidence")


@dataclass(frozen=True)
class Roles:
    """The column for each role, or "" where the file has none."""

    label: list[str]
    text: str
    id: str
    annotator: str
    target: str
    start: str
    end: str
    spans: str
    concept: str
    author: str
    date: str
    language: str
    other: list[str]


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def recognise(columns: list[str], sample: list[Cells], choices: Choices, is_label: Callable[[str], bool]) -> Roles:
    chosen = {role: getattr(choices, role) for role in ("text", "id", "annotator", "target")}
    found = {role: _column(name, columns) for role, name in chosen.items() if name}
    label = [column for name in choices.label if (column := _column(name, columns))]
    free = [column for column in columns if column not in [*found.values(), *label]]
    for role in _NAMES.keys() - found.keys() - {"label"}:
        found[role] = named(role, free)
    free = [column for column in free if column not in found.values()]
    if not choices.label:
        label = _label_columns(free, sample, is_label)
    # Machine-learning datasets call their label "target".
    if not (label or choices.target) and _holds(found["target"], sample, lambda v: is_label(v) or labels.is_code(v)):
        label, found["target"] = [found["target"]], ""
    if len(label) > 1 and found["annotator"] and not choices.ignore_labels:
        raise Refusal(
            f"It has an annotator column and several label columns: {listed(label)}. Choose one with --label."
        )
    if not found["target"]:
        found.update(start="", end="", spans="", concept="")
    if not found["text"] and len(columns) == 1 and not found["id"]:
        found["text"] = columns[0]
    other = [column for column in columns if column not in [*found.values(), *label]]
    return Roles(label=[] if choices.ignore_labels else label, other=other, **found)


def _column(given: str, columns: list[str]) -> str:
    if given == NO_COLUMN:
        return ""
    if given in columns:
        return given
    for column in columns:
        if plain(column) == plain(given):
            return column
    if given.isdecimal() and 1 <= int(given) <= len(columns):
        return columns[int(given) - 1]
    raise Refusal(f"There is no column {quoted(given)}. The columns are {listed(columns)}.")


def listed(columns: list[str]) -> str:
    return ", ".join(quoted(column) for column in columns[:12]) + (" and more" if len(columns) > 12 else "")


def named(role: str, columns: list[str]) -> str:
    by_name = {plain(column): column for column in reversed(columns)}
    return next((by_name[name] for name in _NAMES[role].split() if name in by_name), "")


def _label_columns(free: list[str], sample: list[Cells], is_label: Callable[[str], bool]) -> list[str]:
    numbered = [column for column in free if _ONE_OF_MANY.fullmatch(plain(column))]
    if len(numbered) > 1:
        return numbered
    if column := named("label", free):
        return [column]
    human = [column for column in free if not _FROM_A_MODEL.search(plain(column))]
    filled = [column for column in human if _holds(column, sample, is_label, share=0.5)]
    return filled if len(filled) > 1 else [c for c in filled if _ABOUT_LABELS.search(plain(c))] or numbered


def _holds(column: str, sample: list[Cells], fits: Callable[[str], bool], share: float = 1) -> bool:
    """Whether at least `share` of the column's filled cells fit."""
    values = [cells[column] for cells in sample if cells.get(column, "").strip()]
    fitting = {value for value in set(values) if len(value) < 60 and fits(value)}
    return bool(values) and sum(value in fitting for value in values) >= share * len(values)
