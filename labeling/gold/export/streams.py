"""Read many rows quickly, and all as of one moment."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

CHUNK = 200


@contextmanager
def one_view() -> Iterator[None]:
    """Every query inside sees the database as the first one did, while others go on writing. Write nothing here."""
    if connection.in_atomic_block:
        yield
        return
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            # A study that is newer than the tables' statistics passes for one row, and would be joined in cubic time.
            cursor.execute("SET LOCAL enable_nestloop = off")
            yield
        return
    # On SQLite, atomic() would take the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()


def stream(rows: QuerySet[Any, Any]) -> Iterator[tuple[Any, ...]]:
    """As the database gives them, with JSON as text. Django's conversions would take a third of an export's time."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while chunk := cursor.fetchmany(CHUNK):
            yield from chunk


class ByTweet:
    """Rows that start with their tweet's key and are sorted by it, handed out as the tweets go by."""

    _tweet: float
    _rows: Iterator[Any]

    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        self._groups: Iterator[tuple[float, Iterator[Any]]] = groupby(stream(rows), itemgetter(0))
        self._advance()

    def _advance(self) -> None:
        self._tweet, self._rows = next(self._groups, (float("inf"), iter(())))

    def of(self, tweet: int) -> list[Any]:
        while self._tweet < tweet:
            self._advance()
        return list(self._rows) if self._tweet == tweet else []
