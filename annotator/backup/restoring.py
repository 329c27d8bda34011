"""Put a backup in place of this installation's data. The whole archive is checked before anything changes."""

import shutil
import zlib
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, DataError
from django.db.backends.base.base import BaseDatabaseWrapper

from annotator.backup.databases import archived_database, load_database
from annotator.backup.layout import DATABASE, FILES
from annotator.backup.writing import keep_backup
from annotator.home import sole_use
from annotator.schema import Schema
from annotator.storage import stored_files
from labeling.errors import Conflict, DiskFull, Refusal
from labeling.jobs.kinds import Progress
from labeling.models import Study


def restore_backup(path: Path, replace: bool, progress: Progress) -> Path | None:
    """Returns the backup of what was replaced, if there was anything."""
    try:
        with sole_use(settings.HOME), ZipFile(path) as archive:
            return _restore(archive, replace, progress)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise Refusal(f"{path} is damaged, or is not a Goldfinch backup: {error}. Nothing was changed.") from None
    except DataError as error:
        raise Refusal(f"The database refuses a value in the backup: {error}") from None


def _restore(archive: ZipFile, replace: bool, progress: Progress) -> Path | None:
    names = _file_names(archive)
    occupied = Study.objects.exists() or User.objects.exists() or any(_clashes(archive, name) for name in names)
    if occupied and not replace:
        raise Conflict("This installation already holds data. Set another GOLDFINCH_HOME, or pass --replace.")
    progress("Checking the archive")
    _check(archive)
    with TemporaryDirectory() as scratch, archived_database(Path(archive.extract(DATABASE, scratch))) as archived:
        _bring_up_to_date(archived)
        replaced = keep_backup("before-restore") if occupied else None
        for done, name in enumerate(sorted(names)):
            progress("Restoring the files", done, len(names))
            default_storage.delete(name)
            with archive.open(FILES + name) as entry:
                default_storage.save(name, File(entry))
        progress("Restoring the database")
        load_database(archived, progress)
    for name in set(stored_files()) - names if replaced else ():
        default_storage.delete(name)
    return replaced


def _file_names(archive: ZipFile) -> set[str]:
    if DATABASE not in archive.namelist():
        raise BadZipFile(f"it holds no {DATABASE}")
    entries = {entry.filename for entry in archive.infolist() if not entry.is_dir()} - {DATABASE}
    for entry in entries:
        # Read as a Windows path, because that takes both kinds of slash, and drives.
        inside = PureWindowsPath(entry.removeprefix(FILES))
        if not entry.startswith(FILES) or inside.anchor or ".." in inside.parts or not inside.name:
            raise BadZipFile(f"it holds {entry!r}, which no backup does")
    return {entry.removeprefix(FILES) for entry in entries}


def _clashes(archive: ZipFile, name: str) -> bool:
    """An installation that moves to PostgreSQL keeps its files, so the same file is no clash."""
    if not default_storage.exists(name):
        return False
    checksum = 0
    with default_storage.open(name) as stored:
        for chunk in stored.chunks():
            checksum = zlib.crc32(chunk, checksum)
    return checksum != archive.getinfo(FILES + name).CRC


def _check(archive: ZipFile) -> None:
    # The database is unpacked, and then copied into place.
    needed = 2 * archive.getinfo(DATABASE).file_size
    if needed > shutil.disk_usage(settings.HOME).free:
        raise DiskFull(f"Restoring needs {needed / 1e6:,.0f} MB free in {settings.HOME}. Nothing was changed.")
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} fails its checksum")


def _bring_up_to_date(archived: BaseDatabaseWrapper) -> None:
    try:
        tables = archived.introspection.table_names()
    except DatabaseError:
        tables = []
    if Study._meta.db_table not in tables:
        raise BadZipFile(f"its {DATABASE} is not a Goldfinch database")
    Schema(archived, "The backup").migrate()
