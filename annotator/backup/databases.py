"""Copy between the installation's database and the SQLite file in an archive, whatever models there are."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite

from annotator.schema import Schema
from labeling.jobs.kinds import Progress

ROWS_AT_ONCE = 5000
# Both drivers take these as they are, which spares a million rows most of Django's conversions.
PLAIN_FIELDS = (
    models.IntegerField
    | models.FloatField
    | models.BooleanField
    | models.CharField
    | models.TextField
    | models.BinaryField
    | models.ForeignKey
)


@contextmanager
def archived_database(path: Path) -> Iterator[BaseDatabaseWrapper]:
    configured = connections.configure_settings({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})
    alias = str(path)
    connections[alias] = database = SQLite(configured["default"], alias)
    try:
        yield database
    finally:
        database.close()
        del connections[alias]


@contextmanager
def one_moment() -> Iterator[None]:
    """Everything read inside is as of its start, and nobody who writes has to wait."""
    # Not `atomic()`, which on SQLite would hold the write lock.
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            cursor.execute("SELECT count(*) FROM django_migrations")  # The first read fixes the moment.
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump_database(path: Path, progress: Progress) -> None:
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    with archived_database(path) as archived:
        if connection.vendor != "sqlite":
            Schema(archived).migrate()
            _copy_tables(connections["default"], archived, progress)
        with archived.cursor() as cursor:
            # Whoever read a session's key in the archive could use it on the live server.
            cursor.execute("PRAGMA secure_delete=ON")
            cursor.execute("DELETE FROM django_session")
            cursor.execute("PRAGMA journal_mode=DELETE")


def load_database(archived: BaseDatabaseWrapper, progress: Progress) -> None:
    """Replace the installation's data, wholly or not at all."""
    if connection.vendor == "sqlite":
        archived.connection.backup(connection.connection)
        return
    _copy_tables(archived, connections["default"], progress)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _copy_tables(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper, progress: Progress) -> None:
    tables = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    # Foreign keys are checked when the transaction ends, so the order of the tables does not matter.
    with transaction.atomic(using=target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in tables]):
            cursor.execute(statement)
        for done, model in enumerate(tables):
            progress("Copying the tables", done, len(tables))
            _insert(model, _rows(model, source, target), target)
        for statement in target.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _rows(model: type[models.Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> Iterator[list[Any]]:
    fields = model._meta.concrete_fields
    converted = [(place, field) for place, field in enumerate(fields) if not isinstance(field, PLAIN_FIELDS)]
    stored = model._base_manager.using(source.alias).order_by("pk").values_list(*(field.attname for field in fields))
    for row in map(list, stored.iterator(ROWS_AT_ONCE)):
        for place, field in converted:
            row[place] = field.get_db_prep_save(row[place], target)
        yield row


def _insert(model: type[models.Model], rows: Iterator[list[Any]], target: BaseDatabaseWrapper) -> None:
    columns = [target.ops.quote_name(str(field.column)) for field in model._meta.concrete_fields]
    table = f"{target.ops.quote_name(model._meta.db_table)} ({', '.join(columns)})"
    with target.wrap_database_errors:
        if target.vendor == "sqlite":
            target.connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
            return
        with target.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
