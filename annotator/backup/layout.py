"""A backup is a ZIP archive of the database, as a SQLite file, and of the stored files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files.storage import default_storage

DATABASE = "goldfinch.sqlite3"
FILES = "files/"


def stored_files(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):  # Nothing was ever stored, or a job has just removed the folder.
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from stored_files(f"{folder}{name}/")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # Not the system's temporary folder, which is often in memory and smaller than the database.
    with TemporaryDirectory(prefix="scratch-", dir=settings.HOME) as folder:
        yield Path(folder)
