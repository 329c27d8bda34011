"""Votes as one long numpy table, in the order in which they came."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from labeling.agreement.alpha import dense

NO_ENTITY = 0
NO_LABEL = -1

VOTE = np.dtype(
    [
        ("id", "i8"),
        ("question", "i8"),
        # The rank of the tweet's own id, so that a study and its export resample alike.
        ("tweet", "i4"),
        ("entity", "i8"),
        ("annotator", "i8"),
        # The label's place in the scheme. NO_LABEL is "not this entity".
        ("label", "i2"),
        ("in_sample", "?"),
        ("on_demand", "?"),
        ("route", "i1"),
        # 0 and NaN where they are unknown, as for imported votes.
        ("version", "i4"),
        ("seconds", "f4"),
    ]
)


class VoteRow(NamedTuple):
    tweet: str
    entity: str | None
    annotator: Hashable
    label: str | None
    in_sample: bool = True
    on_demand: bool = False


def table_of(rows: Iterable[VoteRow], labels: Sequence[str]) -> np.ndarray:
    """The table of counted votes from elsewhere than the database. A label of None is "not this entity"."""
    rows = list(rows)
    places = {None: NO_LABEL} | {label: place for place, label in enumerate(labels)}
    votes = np.zeros(len(rows), VOTE)
    votes["id"] = np.arange(len(rows))
    votes["question"] = _numbered((row.tweet, row.entity) for row in rows)
    votes["tweet"] = ranks_of([row.tweet for row in rows])
    votes["entity"] = _numbered([None, *(row.entity for row in rows)])[1:]
    votes["annotator"] = _numbered(row.annotator for row in rows)
    votes["label"] = [places[row.label] for row in rows]
    votes["in_sample"] = [row.in_sample for row in rows]
    votes["on_demand"] = [row.on_demand for row in rows]
    votes["seconds"] = np.nan
    return votes


def _numbered(values: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def ranks_of(ids: Sequence[str]) -> list[int]:
    ranks = {name: rank for rank, name in enumerate(sorted(set(ids)))}
    return [ranks[name] for name in ids]


def tally(units: np.ndarray, labels: np.ndarray, width: int) -> np.ndarray:
    """The votes for each label, with a row for each of the units 0, 1, 2 and so on."""
    height = int(units.max(initial=-1)) + 1
    return np.bincount(units * width + labels, minlength=height * width).reshape(height, width)


class Units:
    """Votes grouped by question: `counts` has a row for each, and `of_vote` gives each vote's row."""

    def __init__(self, votes: np.ndarray, labels: int = 0) -> None:
        self.votes = votes
        self.of_vote = dense(votes["question"])
        self.counts = tally(self.of_vote, votes["label"], labels or int(votes["label"].max(initial=0)) + 1)
        self.pairable = self.counts.sum(axis=1) >= 2
        self.tweets = self.column("tweet")

    def column(self, name: str) -> np.ndarray:
        """Each question's value in a column that its votes share."""
        values = np.zeros(len(self.counts), VOTE[name])
        values[self.of_vote] = self.votes[name]
        return values
