"""Export a study, to a folder or as a zip, and answer for it in the log and in the member's blindness."""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from labeling.gold.disclosure import disclose
from labeling.gold.export.files import Export, files_in, write_export
from labeling.gold.export.folder import replacing_export
from labeling.gold.export.options import Contents, Options
from labeling.gold.export.streams import one_view
from labeling.jobs.kinds import Progress
from labeling.models import Event, Member, Study


def export_to_folder(
    study: Study, options: Options, folder: Path, progress: Progress, *, force: bool = False
) -> Export:
    with replacing_export(folder, options, force=force) as staging, one_view():
        export = write_export(study, options, staging, progress)
    _log(study, None, options, export)
    return export


def export_as_zip(by: Member, options: Options, progress: Progress) -> tuple[Export, IO[bytes]]:
    """The file is deleted when it is closed."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with one_view():
            export = write_export(by.study, options, folder, progress)
        progress("Packing")
        archive = zipped(folder)
    disclose(by, export.last_vote, export.last_decision, finished_only=options.contents == Contents.GOLD)
    _log(by.study, by, options, export)
    return export, archive


def zipped(folder: Path) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in files_in(folder):
            archive.write(path, path.relative_to(folder))
    file.seek(0)
    return file


def gold_in_words(export: Export) -> str:
    tweets, targets = (sum(counts.values()) for counts in export.summary["gold"].values())
    return f"{tweets:,} gold tweets and {targets:,} gold targets"


def _log(study: Study, by: Member | None, options: Options, export: Export) -> None:
    Event.record(study, by, "exports", f"Exported {gold_in_words(export)} ({options}).")
