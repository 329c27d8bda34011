"""Write a backup while people go on labelling."""

import os
import shutil
import warnings
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from annotator.backup.databases import dump_database, one_moment
from annotator.backup.layout import DATABASE, FILES
from annotator.storage import stored_files
from labeling.errors import Conflict, Refusal
from labeling.jobs.kinds import Progress
from labeling.jobs.terminal import TerminalProgress

AUTOMATIC_BACKUPS_KEPT = 3


def keep_backup(occasion: str) -> Path:
    """A backup in the home folder, taken before Goldfinch itself rewrites the data."""
    folder = settings.HOME / "backups"
    folder.mkdir(exist_ok=True)
    write_backup(path := folder / f"{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip", TerminalProgress())
    for old in sorted(folder.glob(f"{occasion}-*.zip"))[:-AUTOMATIC_BACKUPS_KEPT]:
        old.unlink()
    return path


def write_backup(path: Path, progress: Progress) -> None:
    """The archive gets its name only once it is whole and on the disk."""
    if path.exists():
        raise Conflict(f"{path} already exists. Choose another name.")
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise Refusal("A backup cannot go among the files that it backs up. Choose another folder.")
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("xb") as output:
            with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                _fill(archive, progress)
            output.flush()
            os.fsync(output.fileno())
        partial.rename(path)
    finally:
        partial.unlink(missing_ok=True)


def _fill(archive: ZipFile, progress: Progress) -> None:
    # Jobs add and delete files meanwhile. Copying them on both sides of the moment gets those that its rows name.
    copied: dict[str, tuple[int, datetime]] = {}
    _add_changed_files(archive, copied, progress)
    with TemporaryDirectory() as scratch:
        with one_moment():
            _add_changed_files(archive, copied, progress)
            progress("Copying the database")
            dump_database(Path(scratch, DATABASE), progress)
        progress("Compressing the database")
        archive.write(Path(scratch, DATABASE), DATABASE)


def _add_changed_files(archive: ZipFile, copied: dict[str, tuple[int, datetime]], progress: Progress) -> None:
    for name in list(stored_files()):
        with suppress(FileNotFoundError):
            version = (default_storage.size(name), default_storage.get_modified_time(name))
            if copied.get(name) != version:
                progress("Copying the files", len(copied))
                _add_file(archive, name)
                copied[name] = version


def _add_file(archive: ZipFile, name: str) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")  # Of two entries with one name, the later is read.
        with default_storage.open(name) as stored, archive.open(FILES + name, "w", force_zip64=True) as entry:
            shutil.copyfileobj(stored, entry)
