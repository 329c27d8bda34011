"""Set the database up on first use, and bring it up to date after an upgrade."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.conf import settings
from django.db import OperationalError, connection, connections
from filelock import FileLock

from annotator.schema import Schema
from labeling.errors import Unavailable

MIGRATION_LOCK = int.from_bytes(b"finch")


def prepare_database() -> None:
    with _alone():
        schema = Schema(connections["default"])
        if schema.is_current:
            return
        if connection.vendor == "sqlite" and _holds_studies():
            from annotator.backup.writing import keep_backup

            click.echo(f"Upgrading the database. Its present state is in {keep_backup('before-upgrade')}.", err=True)
        schema.migrate()


def _holds_studies() -> bool:
    return "labeling_study" in connection.introspection.table_names()


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # Even the first look is under the lock: two processes that switch a new file to WAL at once collide.
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise Unavailable(f"Cannot reach the database in DATABASE_URL: {error}") from None
    # The processes may be on several hosts, so the database keeps the lock. It ends with the connection.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
