"""Labelled files on which methods are scored in place of cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile
from django.utils.text import get_valid_filename

from labeling.errors import Refusal
from labeling.intake.names import spellings_in
from labeling.models import Study
from labeling.reading.choices import Choices
from labeling.reading.tweets import read_tweets
from labeling.studies.scheme import Scheme

MAX_FILES = 10
MAX_ROWS = 50_000


@dataclass(frozen=True)
class HeldOut:
    name: str
    texts: list[str]
    # For each text, the name of its label or of each vote.
    labels: list[list[str]]


def read_files(
    study: Study, paths: Sequence[Path], choices: Choices | None = None, tell: Callable[[str], None] | None = None
) -> list[HeldOut]:
    """Without `tell`, a row that cannot be used is refused."""
    if len(paths) > MAX_FILES:
        raise Refusal(f"A comparison takes {MAX_FILES} test files at most.")
    return [_read_file(path, Scheme(study), choices or Choices(), tell) for path in paths]


def read_uploads(study: Study, uploads: Sequence[UploadedFile]) -> list[HeldOut]:
    with TemporaryDirectory() as folder:
        names = [get_valid_filename(str(upload.name))[-60:] for upload in uploads]
        paths = [Path(folder, str(number), name) for number, name in enumerate(names)]
        for path, upload in zip(paths, uploads, strict=True):
            path.parent.mkdir()
            with path.open("wb") as file:
                file.writelines(upload.chunks())
        return read_files(study, paths)


def _read_file(path: Path, scheme: Scheme, choices: Choices, tell: Callable[[str], None] | None) -> HeldOut:
    tweets: dict[str | int, tuple[str, list[str]]] = {}
    foreign = 0
    for number, row in enumerate(read_tweets(path, choices, [*spellings_in(scheme), *choices.labels], tell)):
        if number == MAX_ROWS:
            raise Refusal(f"{path.name}: A test file may have {MAX_ROWS:,} rows at most.")
        given = [] if row.target else [row.label] if row.label else [label for _, label in row.votes]
        names = [label.name for name in given if (label := scheme.find(name))]
        foreign += len(given) - len(names)
        if names:
            # A file of votes may give one tweet a row for each annotator.
            tweets.setdefault(number if row.label else row.id, (row.text, []))[1].extend(names)
    if foreign and tell:
        tell(f"Left out of {path.name}, because the study lacks them: {foreign:,} labels.")
    if not tweets:
        raise Refusal(f"{path.name}: No tweet in it has a label, so there is nothing to score.")
    return HeldOut(path.name, [text for text, _ in tweets.values()], [names for _, names in tweets.values()])
