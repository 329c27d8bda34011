"""The tables of an export, and which of their columns each kind of export may hold."""

from enum import Enum, auto
from typing import Any, NamedTuple

from labeling.gold.export.options import Contents, Options
from labeling.gold.rules import Rule
from labeling.models import NOT_THIS_ENTITY

Row = dict[str, Any]


class Kind(Enum):
    TEXT = auto()
    INTEGER = auto()
    NUMBER = auto()
    FLAG = auto()
    SPANS = auto()
    COUNTS = auto()
    PROBABILITIES = auto()


class Table(NamedTuple):
    name: str
    columns: dict[str, Kind]
    # The keys of its COUNTS and PROBABILITIES.
    labels: list[str]

    def keys_of(self, column: str) -> list[str]:
        is_about_targets = self.columns[column] == Kind.COUNTS and "tweet_id" in self.columns
        return [*self.labels, NOT_THIS_ENTITY] if is_about_targets else self.labels


_GOLD = "label reached vote_counts probabilities route in_sample group"
COLUMNS = {
    "tweets": f"id text text_sha256 {_GOLD}",
    "targets": f"tweet_id entity start end spans {_GOLD} text text_sha256",
    "entities": "entity concept label targets counts",
    "disputed": "tweet_id entity spans reached vote_counts route in_sample text text_sha256",
    "votes": "tweet_id entity annotator label counted kind route guidelines_version seconds cast_at note",
    "questions": (
        "tweet_id entity text text_sha256 spans state complete route on_demand out_of_turn closed excluded marked flag "
        "decision decided_by decided_at reason is_example "
        "tweet_route in_sample drawn started tweet_excluded erased group is_copy position "
        "author language posted_at extra"
    ),
}
_KINDS = {
    Kind.INTEGER: "start end targets guidelines_version",
    Kind.NUMBER: "seconds position",
    Kind.FLAG: (
        "counted complete on_demand out_of_turn closed excluded marked is_example "
        "in_sample drawn started tweet_excluded erased is_copy"
    ),
    Kind.SPANS: "spans",
    Kind.COUNTS: "vote_counts counts",
    Kind.PROBABILITIES: "probabilities",
}
KIND_OF = {column: kind for kind, columns in _KINDS.items() for column in columns.split()}

# What people typed or the source file brought, and when each annotator was at work.
PRIVATE = {"note", "reason", "author", "language", "posted_at", "extra", "seconds", "cast_at", "decided_at"}

_TABLES = {
    Contents.GOLD: ["tweets", "targets", "entities"],
    Contents.RELEASE: list(COLUMNS),
}


def tables_for(options: Options, labels: list[str]) -> dict[str, Table]:
    left_out = {"text" if options.ids_only else "text_sha256"}
    if options.ids_only or options.contents == Contents.RELEASE:
        left_out |= PRIVATE
    if options.rule != Rule.WEIGHTED:
        left_out.add("probabilities")
    return {
        name: Table(name, {c: KIND_OF.get(c, Kind.TEXT) for c in COLUMNS[name].split() if c not in left_out}, labels)
        for name in _TABLES.get(options.contents, [name for name in COLUMNS if name != "disputed"])
    }
