"""Make, fetch and delete releases."""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Max
from django.utils import timezone

from labeling.errors import Refusal
from labeling.gold.disclosure import disclose
from labeling.gold.export.exporting import gold_in_words, zipped
from labeling.gold.export.files import Export, checksum, write_export, write_json
from labeling.gold.export.folder import staging_in
from labeling.gold.export.options import Options
from labeling.gold.export.streams import one_view
from labeling.gold.export.tables import Row
from labeling.gold.releases import card, derived
from labeling.gold.statistics import gold_tweets, statistics_of
from labeling.jobs.kinds import Progress
from labeling.models import Event, Member, Release, Study


def make_release(study: Study, by: Member | None, options: Options, seed: int, progress: Progress) -> Release:
    """Under the job's lock, which keeps two releases from taking one number."""
    number = (study.releases.aggregate(last=Max("number"))["last"] or 0) + 1
    name = f"releases/{study.pk}/{number}.zip"
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        export, figures = _write_release(study, options, number, seed, folder, progress)
        progress("Packing")
        default_storage.delete(name)  # Left by an attempt that was cut short.
        with zipped(folder) as archive:
            name = default_storage.save(name, File(archive))
        fingerprint = checksum(folder / derived.CHECKSUMS)
    with study.locked():
        Event.record(study, by, "exports", f"Made release {number}: {gold_in_words(export)} ({options}).")
        return study.releases.create(
            number=number,
            rule=options.rule,
            ids_only=options.ids_only,
            names=options.names,
            file=name,
            size=default_storage.size(name),
            fingerprint=fingerprint,
            figures=figures,
            last_vote=export.last_vote,
            last_decision=export.last_decision,
        )


def _write_release(
    study: Study, options: Options, number: int, seed: int, folder: Path, progress: Progress
) -> tuple[Export, Row]:
    with one_view():
        export = write_export(study, options, folder, progress)
        if missing := export.summary["missing"]:
            raise Refusal(missing)
        tweets = gold_tweets(study, options.rule, progress)
        if not options.ids_only:
            (folder / "guidelines.md").write_bytes(card.guidelines_for(study).encode())
    progress("Computing agreement and splits")
    figures = {
        "number": number,
        "date": timezone.now().date().isoformat(),
        "seed": seed,
        "splits": derived.write_splits(folder, seed),
        "alpha": derived.alphas_in(folder, export.summary),
        "statistics": statistics_of(tweets, progress),
    }
    write_json(folder / derived.FIGURES, figures)
    (folder / derived.CARD).write_bytes(card.card_for(export.summary, figures, options).encode())
    (folder / derived.CHECKSUMS).write_bytes(derived.checksums_of(folder).encode())
    return export, figures


def open_release(release: Release, by: Member | None) -> IO[bytes]:
    if not default_storage.exists(release.file):
        raise Refusal(f"The file of release {release.number} is missing from the server's storage.")
    if by:
        disclose(by, release.last_vote, release.last_decision)
    Event.record(release.study, by, "exports", f"Downloaded release {release.number}.")
    return default_storage.open(release.file)


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{folder} is not an empty folder. A release needs one of its own.")


def unpack_release(release: Release, folder: Path) -> None:
    require_empty(folder)
    with open_release(release, None) as file, zipfile.ZipFile(file) as archive, staging_in(folder) as staging:
        archive.extractall(staging)
        for path in list(staging.iterdir()):
            path.replace(folder / path.name)


def delete_release(release: Release, by: Member | None) -> None:
    default_storage.delete(release.file)
    with release.study.locked():
        Release.objects.filter(pk=release.pk).update(deleted=True)
        Event.record(release.study, by, "exports", f"Deleted release {release.number}.")
