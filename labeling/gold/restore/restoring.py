"""Write an export's tweets, questions, decisions and votes into an import that nobody sees yet.

What the study already has stays as it is, and a row that contradicts it is reported.
"""

from collections.abc import Callable
from pathlib import Path

from labeling.entities.targets import find_targets
from labeling.errors import Refusal
from labeling.gold.export.files import checksum, file_name
from labeling.gold.export.tables import Row
from labeling.gold.restore import rows
from labeling.gold.restore.batch import Batch
from labeling.gold.restore.labels import add_questions, add_votes
from labeling.gold.restore.rows import Line
from labeling.gold.restore.summary import read_summary
from labeling.gold.restore.tweets import add_tweets
from labeling.intake.loading import Report
from labeling.jobs.kinds import Progress
from labeling.models import Import, LeftOutRow, Question
from labeling.models.bulk import CHUNK, among, chunks, id_chunks


def restore(source: Import, folder: Path, progress: Progress) -> Report:
    summary = read_summary(folder)
    batch = Batch(source, summary)

    def load(table: str, step: str, add: Callable[[Batch, list[Line]], None]) -> None:
        for number, lines in enumerate(chunks(rows.lines_of(folder, summary, table))):
            progress(step, number * CHUNK, rows.size_of(summary, table))
            add(batch, lines)
            batch.write(LeftOutRow, "source_id file line reason", batch.left_out)
            batch.left_out.clear()

    load("questions", "Restoring tweets", add_tweets)
    if batch.refused_tweets and not batch.usable_tweets and summary["options"]["ids_only"]:
        raise Refusal("This export holds ids only. Import the tweets with their texts first, then import it again.")
    load("questions", "Restoring questions", add_questions)
    load("votes", "Restoring votes", add_votes)
    _ask_again(source)
    if batch.frame.had_entities:
        find_targets(source.study, progress, source)
    batch.frame.adopt()
    return Report(restored=True, already_there=batch.already_there, notes=_edits_not_read(folder, summary))


def _edits_not_read(folder: Path, summary: Row) -> list[str]:
    names = [file_name(table, summary["options"]["format"]) for table in ("tweets", "targets", "entities")]
    return [
        f"{name} was changed after the export, and the change was not read: gold is worked out again from the votes "
        "and decisions. Correct a label on the Review page, or import that file alone into a new study."
        for name in names
        if name in summary["files"] and (folder / name).is_file()
        if checksum(folder / name) != summary["files"][name]["sha256"]
    ]


def _ask_again(source: Import) -> None:
    """Open questions without a vote become unasked, so that the queue gives them their slots."""
    untouched = source.questions.filter(state__in=[Question.State.OPEN, Question.State.STUCK], votes=None)
    for ids in id_chunks(untouched):
        Question.objects.filter(pk__in=among(ids)).update(route="", state=Question.State.WAITING)
