"""In a file with a vote on each row, a column called "id" may number the votes and not the tweets."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from labeling.reading.column_names import plain
from labeling.reading.columns import Roles
from labeling.reading.records import LeftOut, Record

_EXAMINED_ROWS = 200_000
_TWEET_ID_DIGITS = 15


class Sharing(NamedTuple):
    """Of `rows` that each have an id of their own, `shared` have a text that another annotator has too."""

    rows: int = 0
    shared: int = 0

    @property
    def ids_number_votes(self) -> bool:
        return 2 * self.shared > self.rows


def could_number_votes(roles: Roles) -> bool:
    return bool(roles.annotator and roles.text) and plain(roles.id) == "id"


def sharing_in(records: Iterable[Record | LeftOut], roles: Roles) -> Sharing:
    """Stops at the first id that is repeated, or is plainly a tweet's."""
    ids: set[str] = set()
    texts: Counter[int] = Counter()
    first_annotator: dict[int, str] = {}
    shared = set()
    for record in islice(records, _EXAMINED_ROWS):
        if isinstance(record, LeftOut) or not (id := record[1].get(roles.id, "")):
            continue
        if id in ids or (id.isdecimal() and len(id) >= _TWEET_ID_DIGITS):
            return Sharing()
        ids.add(id)
        text, annotator = hash(record[1].get(roles.text)), record[1].get(roles.annotator, "")
        texts[text] += 1
        if first_annotator.setdefault(text, annotator) != annotator:
            shared.add(text)
    return Sharing(len(ids), sum(texts[text] for text in shared))
