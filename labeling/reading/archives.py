"""Folders, zips and gzips, opened into plain files."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO

from labeling.errors import Refusal
from labeling.reading import limits

_DATA_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet", ".gz"}
_NOT_DATA = re.compile(r"(^|/)(\.|~\$|__MACOSX|readme|licen[cs]e)", re.IGNORECASE)
_ACCOUNT_TWEETS = re.compile(r"(^|/)tweets?(-part\d+)?\.js$")
DAMAGED = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@contextmanager
def unpacked(paths: Iterable[Path]) -> Iterator[list[Path]]:
    """The plain files in `paths`. Those that had to be unpacked last as long as the context."""
    with TemporaryDirectory() as scratch:
        yield [file for path in paths for file in _files_in(Path(path), Path(scratch))]


def signature(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def is_workbook(path: Path) -> bool:
    with suppress(*DAMAGED), zipfile.ZipFile(path) as archive:
        return "xl/workbook.xml" in archive.namelist()
    return False


def _files_in(path: Path, scratch: Path) -> list[Path]:
    if path.is_dir():
        names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
        return [file for name in _data_files(names, path) for file in _files_in(path / name, scratch)]
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    if path.stat().st_size > limits.FILE_BYTES:
        raise Refusal(f"{path.name} is larger than the limit of {limits.FILE_BYTES // limits.MB:,} MB. Split it.")
    try:
        if signature(path).startswith(b"\x1f\x8b"):
            return [_gunzip(path, Path(mkdtemp(dir=scratch)))]
        if signature(path) == b"PK\x03\x04" and not is_workbook(path):
            return _unzip(path, Path(mkdtemp(dir=scratch)))
    except DAMAGED as error:
        raise Refusal(f"{path.name} cannot be unpacked: it is damaged, cut short or locked by a password.") from error
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.") from error
    return [path]


def _data_files(names: list[str], container: PurePath) -> list[str]:
    """An account archive's tweets, or else every file that may hold a table."""
    chosen = [name for name in names if _ACCOUNT_TWEETS.search(name)] or [
        name for name in names if PurePosixPath(name).suffix.lower() in _DATA_SUFFIXES and not _NOT_DATA.search(name)
    ]
    # A Goldfinch export is restored whole, with its guidelines and checksums.
    if any(PurePosixPath(name).name == "study.json" for name in chosen):
        chosen = [name for name in names if not name.startswith("__MACOSX")]
    if not chosen:
        raise Refusal(f"{container.name} holds no CSV, TSV, text, JSON, XLSX or Parquet file.")
    if len(chosen) > limits.FILES:
        raise Refusal(f"{container.name} holds more than the limit of {limits.FILES:,} files.")
    return sorted(chosen)


def _gunzip(path: Path, folder: Path) -> Path:
    plain = folder / (path.stem if path.suffix.lower() == ".gz" else path.name)
    with gzip.open(path) as packed:
        _copy(packed, plain, room_for(path), path)
    return plain


def _unzip(path: Path, folder: Path) -> list[Path]:
    files, room = [], room_for(path)
    with zipfile.ZipFile(path) as archive:
        names = _data_files([member.filename for member in archive.infolist() if not member.is_dir()], path)
        if sum(archive.getinfo(name).file_size for name in names) > room:
            raise too_large(path)
        for name in names:
            file = Path(archive.extract(name, folder))
            if file.suffix.lower() == ".gz":
                with gzip.open(file) as packed:
                    file = file.with_suffix("")
                    _copy(packed, file, room, path)
            room -= file.stat().st_size
            files.append(file)
    return files


def room_for(path: Path) -> int:
    return min(limits.UNPACKED_BYTES, max(limits.PACKING_ALLOWANCE, limits.PACKING_RATIO * path.stat().st_size))


def _copy(packed: IO[bytes] | gzip.GzipFile, plain: Path, room: int, archive: Path) -> None:
    with plain.open("wb") as file:
        while block := packed.read(limits.MB):
            file.write(block)
            if file.tell() > room:
                raise too_large(archive)


def too_large(archive: Path) -> Refusal:
    return Refusal(
        f"{archive.name} unpacks to more than the limit of {room_for(archive) // limits.MB:,} MB for an archive "
        "of its size. Unpack it yourself and import the files."
    )
