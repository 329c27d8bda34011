"""What columns are plainly called."""

import re
import unicodedata
from collections.abc import Collection

from labeling.reading.records import quoted

# For each role, its plain names, the surest first.
NAMES = {
    "text": "fulltext text tweettext tweet tweetcontent rawcontent content sentimenttext posttext post message body "
    "sentence tweets texto texte tuit",
    "id": "tweetid idstr statusid postid id ids textid itemid messageid unitid",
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
PLAIN_NAMES = frozenset(name for names in NAMES.values() for name in names.split())
_LONE_NAMES = frozenset(f"{NAMES['text']} {NAMES['target']} id tweetid".split())


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def lone(names: Collection[str]) -> set[str]:
    """The names that could head a single column. A line that reads "Gold!" is a tweet."""
    return set(names) - (PLAIN_NAMES - _LONE_NAMES)


def named(role: str, columns: list[str]) -> str:
    by_name = {plain(column): column for column in reversed(columns)}
    return next((by_name[name] for name in NAMES[role].split() if name in by_name), "")


def given_as(given: str, columns: list[str]) -> str:
    """The column that a user means by this name or number, or "" if there is none."""
    if given in columns:
        return given
    for column in columns:
        if plain(column) == plain(given):
            return column
    return columns[int(given) - 1] if given.isdecimal() and 1 <= int(given) <= len(columns) else ""


def listed(columns: list[str]) -> str:
    return ", ".join(quoted(column) for column in columns[:12]) + (" and more" if len(columns) > 12 else "")
