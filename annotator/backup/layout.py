"""A backup is a ZIP archive of the database, as a SQLite file, and of the stored files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

DATABASE = "goldfinch.sqlite3"
FILES = "files/"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # Not the system's temporary folder, which is often in memory and smaller than the database.
    with TemporaryDirectory(prefix="scratch-", dir=settings.HOME) as folder:
        yield Path(folder)
