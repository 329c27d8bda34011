"""Thousands of rows at a time, where building a model instance for each would take most of an import's time."""

import gc
import json
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

from labeling.models import Decision, Question, Tweet, Vote

Item = TypeVar("Item")

# One transaction's worth: tens of milliseconds, so that people keep labelling.
CHUNK = 4000
_FILTERED_BY = {"route", "state", "kind", "is_copy", "in_sample", "started", "excluded", "undone_at"}


@contextmanager
def room_for_bulk_work() -> Iterator[None]:
    """A third of the time otherwise goes to rereading index pages and to collecting garbage among live rows."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    _set_page_cache(kilobytes=96_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        _set_page_cache(kilobytes=2000)


def _set_page_cache(kilobytes: int) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA cache_size = -{kilobytes}")


def chunks(items: Iterable[Item], size: int = CHUNK) -> Iterator[list[Item]]:
    items = iter(items)
    while chunk := list(islice(items, size)):
        yield chunk


def id_chunks(rows: QuerySet[Any], size: int = CHUNK) -> Iterator[list[int]]:
    """For changing rows a chunk at a time. SQLite's writers do not queue, so each chunk is followed by a gap."""
    for chunk in chunks(sorted(rows.values_list("pk", flat=True).iterator(CHUNK)), size):
        began = time.monotonic()
        yield chunk
        if connection.vendor == "sqlite" and len(chunk) == size:
            time.sleep((time.monotonic() - began) / 3)


def insert(model: type[Model], columns: str, rows: Sequence[Sequence[Any]]) -> None:
    """`columns` are separated by spaces. Values are as the database takes them: JSON as text, no Python defaults."""
    if not rows:
        return
    names = [connection.ops.quote_name(column) for column in columns.split()]
    table = f"{model._meta.db_table} ({', '.join(names)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(names))})", rows)


def among(values: Collection[int] | Collection[str]) -> RawSQL:
    """For `__in`, without the ORM's work on each value."""
    if connection.vendor == "postgresql":
        # Against a subquery, a table that has outgrown its statistics gets a nested loop.
        return RawSQL(", ".join(["%s"] * len(values)) or "NULL", list(values))
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(values))])


def refresh_statistics() -> None:
    """PostgreSQL plans by statistics, which a large import outruns."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        for model in (Tweet, Question, Vote, Decision):
            keys = [f.column for f in model._meta.fields if f.primary_key or f.is_relation or f.name in _FILTERED_BY]
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table} ({', '.join(map(str, keys))})")
