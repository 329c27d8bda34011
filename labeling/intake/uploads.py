"""Uploaded files, kept from the preview until their import is done."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.text import Truncator

from labeling.errors import Conflict, Refusal
from labeling.models import Import, Member
from labeling.reading.archives import unpacked

KEPT_FOR = timedelta(days=7)
WAITING = (Import.State.PREVIEW, Import.State.FAILED)


def name_for(file_names: Sequence[str]) -> str:
    return Truncator(", ".join(file_names)).chars(200)


def receive(member: Member, files: Sequence[UploadedFile]) -> Import:
    if not files:
        raise Refusal("Choose a file to import.")
    for forgotten in member.study.imports.filter(state__in=WAITING, created_at__lt=timezone.now() - KEPT_FOR):
        with suppress(Conflict):
            discard(forgotten)
    folder, names = f"imports/{uuid4().hex}", [_printable(file.name or "") for file in files]
    uploads = [default_storage.save(f"{folder}/{name}", file) for name, file in zip(names, files, strict=True)]
    return member.study.imports.create(name=name_for(names), created_by=member, uploads=uploads)


def _printable(name: str) -> str:
    return "".join(filter(str.isprintable, name))[-60:].strip(". ") or "upload"


@contextmanager
def files_of(source: Import) -> Iterator[list[Path]]:
    """Its plain files, on this machine's disk."""
    with TemporaryDirectory() as scratch, unpacked(_local(name, Path(scratch)) for name in source.uploads) as files:
        yield files


def _local(name: str, scratch: Path) -> Path:
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    copy = scratch / Path(name).name
    with default_storage.open(name) as stored, copy.open("wb") as file:
        shutil.copyfileobj(stored, file)
    return copy


def discard(source: Import) -> None:
    """Forget an upload that has stored nothing."""
    with source.study.locked():
        if not Import.objects.filter(pk=source.pk, state__in=WAITING).exists():
            raise Conflict("This import has already started.")
        delete_files(source)
        source.delete()


def delete_files(source: Import) -> None:
    for name in [*source.uploads, *{name.rpartition("/")[0] for name in source.uploads}]:
        default_storage.delete(name)
    source.uploads = []
    source.save(update_fields=["uploads"])
