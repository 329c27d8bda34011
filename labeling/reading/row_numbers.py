"""In a file with a vote on each row, a column called "id" may number the votes. Only the user can say so."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from labeling.reading.column_names import plain
from labeling.reading.columns import Roles
from labeling.reading.records import LeftOut, Record

DOUBT = (
    "Its annotators have the same texts under different ids, so the id may only number the rows. If so, choose no id "
    "column, as with --id -. If they are different tweets, choose that column, as with --id id."
)
_EXAMINED_ROWS = 200_000
_TWEET_ID_DIGITS = 15
_FEW_VOTES, _RETWEETED = 6, 0.25


def could_number_votes(roles: Roles) -> bool:
    return bool(roles.annotator and roles.text and roles.label) and plain(roles.id) == "id"


def seems_to_number_votes(records: Iterable[Record | LeftOut], roles: Roles) -> bool:
    """No id repeats or is plainly a tweet's, yet more votes than retweets explain are on another annotator's text."""
    ids: set[str] = set()
    texts: Counter[int] = Counter()
    first_annotator: dict[int, str] = {}
    shared = set()
    for record in islice(records, _EXAMINED_ROWS):
        if isinstance(record, LeftOut) or not (id := record[1].get(roles.id, "")):
            continue
        if id in ids or (id.isdecimal() and len(id) >= _TWEET_ID_DIGITS):
            return False
        ids.add(id)
        text, annotator = hash(record[1].get(roles.text)), record[1].get(roles.annotator, "")
        texts[text] += 1
        if first_annotator.setdefault(text, annotator) != annotator:
            shared.add(text)
    on_shared_texts = sum(texts[text] for text in shared)
    return on_shared_texts >= _FEW_VOTES and on_shared_texts > _RETWEETED * len(ids)
