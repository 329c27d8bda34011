"""In a file with a vote on each row, a column called "id" may number the votes. Only the user can say so."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from labeling.reading.column_names import plain
from labeling.reading.columns import Roles
from labeling.reading.records import LeftOut, Record

_EXAMINED_ROWS = 200_000
_TWEET_ID_DIGITS = 15


def could_number_votes(roles: Roles) -> bool:
    return bool(roles.annotator and roles.text) and plain(roles.id) == "id"


def votes_on_shared_texts(records: Iterable[Record | LeftOut], roles: Roles) -> int:
    """How many are on a text that another annotator has too; none once an id repeats or is plainly a tweet's."""
    ids: set[str] = set()
    texts: Counter[int] = Counter()
    first_annotator: dict[int, str] = {}
    shared = set()
    for record in islice(records, _EXAMINED_ROWS):
        if isinstance(record, LeftOut) or not (id := record[1].get(roles.id, "")):
            continue
        if id in ids or (id.isdecimal() and len(id) >= _TWEET_ID_DIGITS):
            return 0
        ids.add(id)
        text, annotator = hash(record[1].get(roles.text)), record[1].get(roles.annotator, "")
        texts[text] += 1
        if first_annotator.setdefault(text, annotator) != annotator:
            shared.add(text)
    return sum(texts[text] for text in shared)
