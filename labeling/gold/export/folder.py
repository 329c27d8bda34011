"""Put an export in a user's folder: whole or not at all, in place of the last one, and over nothing else."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from labeling.errors import Refusal
from labeling.gold.export.description import FILE_NAME
from labeling.gold.export.files import checksum, file_name
from labeling.gold.export.options import Contents, Format, Options
from labeling.gold.export.tables import COLUMNS, tables_for

_STAGING = ".goldfinch-unfinished"
_EXPORT_NAMES = {file_name(table, format) for table in COLUMNS for format in Format}


@contextmanager
def replacing_export(folder: Path, options: Options, *, force: bool) -> Iterator[Path]:
    """Gives an empty folder to write to, whose files move into `folder` if all goes well."""
    new = {FILE_NAME, *(file_name(table, options.format) for table in tables_for(options, []))}
    earlier = _earlier_export(folder)
    in_the_way = [name for name in sorted(new | earlier.keys()) if not _is_replaceable(folder / name, earlier)]
    if in_the_way and not force:
        raise Refusal(
            f"{folder / in_the_way[0]} is not as an earlier export left it. "
            "Choose another folder, or give --force to replace it."
        )
    with staging_in(folder) as staging:
        yield staging
        for name in earlier.keys() - new:
            (folder / name).unlink(missing_ok=True)
        for name in sorted(new, key=lambda name: name == FILE_NAME):
            (staging / name).replace(folder / name)


@contextmanager
def staging_in(folder: Path) -> Iterator[Path]:
    """On the same disk as `folder`, so that moving a file there cannot stop half-way."""
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file. Name a folder.")
    is_new, staging = not folder.exists(), folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # Left by an export that was killed.
    staging.mkdir(parents=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _earlier_export(folder: Path) -> dict[str, str | None]:
    """Its files and their checksums, if the folder's study.json is Goldfinch's."""
    try:
        summary = orjson.loads((folder / FILE_NAME).read_bytes())
        files = {name: file["sha256"] for name, file in summary["files"].items() if name in _EXPORT_NAMES}
        is_release = summary["options"]["contents"] == Contents.RELEASE
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}
    if is_release:
        raise Refusal(f"{folder} holds a release, which is frozen. Choose another folder.")
    return files | {FILE_NAME: checksum(folder / FILE_NAME)}


def _is_replaceable(path: Path, earlier: dict[str, str | None]) -> bool:
    return not path.exists() or (path.name in earlier and checksum(path) == earlier[path.name])
