"""Write files into an import that nobody sees yet."""

import pkgutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from labeling.entities.targets import find_targets
from labeling.errors import Refusal
from labeling.intake.grouping import join_cut_texts
from labeling.intake.label_writer import drop_gold_that_has_its_votes, write_labels
from labeling.intake.names import Names, spellings_in
from labeling.intake.tweet_writer import TweetWriter
from labeling.jobs.kinds import Progress
from labeling.models import Import, LeftOutRow
from labeling.models.bulk import chunks, insert, refresh_statistics
from labeling.reading import layouts
from labeling.reading.choices import Choices
from labeling.reading.records import LeftOut
from labeling.reading.several_files import choices_by_file
from labeling.reading.tables import open_table
from labeling.reading.tweets import Row, TweetReader
from labeling.studies.scheme import Scheme

# Exports belong to a layer above this one, and so does reading them back.
RESTORE = "labeling.gold.restore:restore"
_CHUNKS_BEFORE_STATISTICS = {1, 4, 16, 64, 256, 1024}


@dataclass
class Report:
    tweets: int = 0
    copies: int = 0
    targets: int = 0
    votes: int = 0
    decisions: int = 0
    already_there: int = 0
    skipped: int = 0
    restored: bool = False
    notes: list[str] = field(default_factory=list)
    # For each file, which columns were read as what.
    columns: list[str] = field(default_factory=list)


def export_folder(files: list[Path], choices: Choices) -> Path | None:
    """Where the files are a whole export of Goldfinch's own."""
    folders = [file.parent for file in files if file.name == "study.json"]
    if len(folders) > 1 or (folders and not all(file.is_relative_to(folders[0]) for file in files)):
        raise Refusal("A Goldfinch export is restored by itself. Import the other files separately.")
    if folders and replace(choices, labels=[]) != Choices():
        raise Refusal(
            "A Goldfinch export is restored as it is, so options such as --ignore-labels and --map do not apply. "
            "Leave them out, or use them on single files of it, such as its tweets or questions."
        )
    return folders[0] if folders else None


def load(source: Import, files: list[Path], progress: Progress, *, is_new_study: bool) -> Report:
    choices = Choices(**source.choices)
    if folder := export_folder(files, choices):
        report: Report = pkgutil.resolve_name(RESTORE)(source, folder, progress)
        _add_labels(Names(source), choices.labels)
    else:
        report = _Loader(source, progress, is_new_study).load(files)
        report.already_there += drop_gold_that_has_its_votes(source)
        progress("Grouping duplicates")
        join_cut_texts(source)
        find_targets(source.study, progress, source)
    report.tweets, report.copies = source.tweets.count(), source.tweets.filter(is_copy=True).count()
    report.targets = source.questions.exclude(entity=None).count()
    report.votes, report.decisions = source.votes.count(), source.decisions.count()
    report.skipped = source.left_out.count()
    if report.tweets and source.study.draw and not report.restored:
        report.notes.append("The new tweets are outside the draw, and are served only once it is redrawn or cleared.")
    return report


def _add_labels(names: Names, labels: list[str]) -> None:
    with names.study.locked():
        for label in labels:
            names.label(label)
        names.save()


class _Loader:
    def __init__(self, source: Import, progress: Progress, is_new_study: bool) -> None:
        self.source, self.progress, self.is_new_study = source, progress, is_new_study
        self.choices = Choices(**source.choices)
        self.names, self.tweets = Names(source), TweetWriter(source)
        self.report, self.usable_rows = Report(), 0

    def load(self, files: list[Path]) -> Report:
        _add_labels(self.names, self.choices.labels)
        for file, choices in choices_by_file(files, self.choices):
            self._load_file(file, choices)
        if not self.usable_rows:
            first = self.source.left_out.order_by("pk").first()
            cause = f"{first.file}, line {first.line}: {first.reason}" if first else "There is only a header."
            raise Refusal(f"No row can be imported. {cause}")
        return self.report

    def _load_file(self, file: Path, choices: Choices) -> None:
        scheme = spellings_in(Scheme(self.source.study))
        with open_table(file, choices) as table:
            if table.format == layouts.TOTALS:
                self.usable_rows += 1
                self.report.notes.append(f"{file.name} holds only totals, which are recomputed from the targets.")
                return
            reader = TweetReader(table, choices, scheme, may_add_labels=self.is_new_study)
            self.tweets.rounded_ids = 0
            for number, rows in enumerate(chunks(reader), 1):
                self.progress(f"Reading {file.name}", int(1000 * table.share_read()), 1000)
                self._write(rows, reader)
                if number in _CHUNKS_BEFORE_STATISTICS:
                    refresh_statistics()
        self._note(reader)

    def _write(self, rows: list[Row | LeftOut], reader: TweetReader) -> None:
        chunk = self.tweets.prepare(rows, reader.roles)
        with self.source.study.locked():
            self.tweets.write(chunk)
            write_labels(chunk, reader, self.names)
            left_out = sorted((self.source.pk, reader.table.name, row.line, row.reason) for row in chunk.left_out)
            insert(LeftOutRow, "source_id file line reason", left_out)
            self.names.save()
        self.usable_rows += len(chunk.rows)
        self.report.already_there += chunk.already_there

    def _note(self, reader: TweetReader) -> None:
        table = reader.table
        if rounded := reader.rounded_ids + self.tweets.rounded_ids:
            self.report.notes.append(
                f"A spreadsheet has rounded ids in {table.name}, so {rounded:,} rows got an id made from their text. "
                "To keep the real ids, export the original again with the id column as text."
            )
        self.report.notes += reader.remarks()
        title = f" Rows above the table that were taken for its title: {table.title_rows}." if table.title_rows else ""
        self.report.columns.append(f"Columns of {table.name}: {reader.roles.in_words()}.{title}")
        if len(table.sheets) > 1 and not self.choices.sheet:
            self.report.notes.append(f"Of the sheets in {table.name}, only “{table.sheets[0]}” was read.")
