"""Add a chunk's tweets, each id once."""

import random
import re
from dataclasses import dataclass, field
from typing import Any

import orjson
from django.db import connection

from labeling.models import Import, Route, Tweet
from labeling.models.bulk import CHUNK, among, insert
from labeling.reading.columns import Roles
from labeling.reading.dates import parse_date
from labeling.reading.duplicates import group_of
from labeling.reading.records import LeftOut, quoted
from labeling.reading.tweets import Row, id_from_text

_COLUMNS = "study_id source_id external_id text group is_copy position route in_sample author language posted_at extra"
# A spreadsheet keeps 15 digits and writes zeros for the rest.
_MAYBE_ROUNDED = re.compile(r"\d{15}0+")
_IMPORTED = Route.IMPORTED.value


@dataclass
class Chunk:
    """Rows made ready outside the transaction that writes them."""

    rows: list[Row] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    # By id, for every tweet that the rows name; None where it was erased.
    texts: dict[str, str | None] = field(default_factory=dict)
    new_tweets: list[tuple[Any, ...]] = field(default_factory=list)
    # The places in `rows` of those that brought something new, and of those whose label was left out.
    fruitful: set[int] = field(default_factory=set)
    refused: set[int] = field(default_factory=set)

    @property
    def already_there(self) -> int:
        return len(self.rows) - len(self.fruitful | self.refused)


class TweetWriter:
    def __init__(self, source: Import) -> None:
        self.source = source
        self.rounded_ids = 0
        self._all_labelled = True
        self._adapt_date = connection.ops.adapt_datetimefield_value
        self._order = random.Random(source.seed)
        self._groups = set(source.study.tweets.values_list("group", flat=True).iterator(CHUNK))

    def prepare(self, read: list[Row | LeftOut], roles: Roles) -> Chunk:
        chunk = Chunk(texts=self._stored_texts([row.id for row in read if isinstance(row, Row)]))
        for row in read:
            if isinstance(row, LeftOut):
                chunk.left_out.append(row)
            elif reason := self._clash(row, chunk):
                chunk.left_out.append(LeftOut(row.line, reason))
            else:
                if row.id not in chunk.texts:
                    chunk.texts[row.id] = row.text
                    chunk.new_tweets.append(self._values(row, roles))
                    chunk.fruitful.add(len(chunk.rows))
                chunk.rows.append(row)
        return chunk

    def write(self, chunk: Chunk) -> None:
        insert(Tweet, _COLUMNS, chunk.new_tweets)

    def _stored_texts(self, ids: list[str]) -> dict[str, str | None]:
        stored = self.source.study.tweets.filter(external_id__in=among(ids))
        return {
            id: None if erased else text for id, text, erased in stored.values_list("external_id", "text", "erased")
        }

    def _clash(self, row: Row, chunk: Chunk) -> str | None:
        """Why the row cannot have its id."""
        if row.id not in chunk.texts:
            return None if row.text else f"It has no text, and the study has no tweet with the id {quoted(row.id)}."
        known = chunk.texts[row.id]
        if not row.text or known is None or known == row.text:
            return None
        if known.split() == row.text.split():
            return "Its tweet is stored with other spacing, which moves its offsets." if row.spans else None
        if not _MAYBE_ROUNDED.fullmatch(row.id):
            return f"The id {quoted(row.id)} already belongs to a different text."
        row.id = id_from_text(row.text)
        chunk.texts |= self._stored_texts([row.id])
        self.rounded_ids += 1
        return None

    def _values(self, row: Row, roles: Roles) -> tuple[Any, ...]:
        cells, group = row.cells, group_of(row.text)
        is_copy = group in self._groups
        self._groups.add(group)
        is_labelled = row.is_labelled
        self._all_labelled &= is_labelled
        extra = {column: cell for column in roles.other if (cell := cells.get(column))}
        date = cells.get(roles.date)
        posted_at = parse_date(date) if date else None
        if date and not posted_at:
            extra[roles.date] = date
        return (
            self.source.study_id,
            self.source.pk,
            row.id,
            row.text,
            group,
            is_copy,
            self._order.random(),
            _IMPORTED if is_labelled else "",
            # A guess that spares a fully labelled import a second pass. It is put right before the import is shown.
            self._all_labelled,
            cells.get(roles.author, ""),
            cells.get(roles.language, ""),
            posted_at and self._adapt_date(posted_at),
            orjson.dumps(extra).decode() if extra else None,
        )
