"""An upload as it would be read, before anything is stored."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from labeling.errors import Refusal
from labeling.intake.loading import export_folder
from labeling.intake.names import spellings_in
from labeling.intake.uploads import files_of
from labeling.models import Import
from labeling.reading import layouts
from labeling.reading.choices import Choices
from labeling.reading.columns import Roles
from labeling.reading.labels import LabelReader, fold
from labeling.reading.records import LeftOut, Table
from labeling.reading.several_files import choices_by_file
from labeling.reading.tables import open_table
from labeling.reading.tweets import Row, TweetReader
from labeling.studies.scheme import MAX_LABELS, Scheme

FILES_SHOWN = 5
ROWS_SHOWN = 6
ROWS_SEARCHED_FOR_LABELS = 5000


@dataclass
class LabelValue:
    """One of the files' spellings or codes. `label` is "" for no label, and None while nobody has said."""

    value: str
    label: str | None
    count: int = 0
    is_new: bool = False


@dataclass
class FilePreview:
    table: Table
    roles: Roles
    remarks: list[str]
    rows: list[Row] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


@dataclass
class Preview:
    files: list[FilePreview] = field(default_factory=list)
    file_count: int = 0
    labels: dict[str, LabelValue] = field(default_factory=dict)
    is_export: bool = False
    problem: str = ""

    @property
    def label_values(self) -> list[LabelValue]:
        return list(self.labels.values())

    @property
    def unknown_labels(self) -> list[LabelValue]:
        return [value for value in self.labels.values() if value.label is None]

    @property
    def is_ready(self) -> bool:
        return not (self.problem or self.unknown_labels)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for file in self.files for column in file.table.columns))

    @property
    def label_columns(self) -> list[str]:
        return list(dict.fromkeys(column for file in self.files for column in file.roles.label_uses))

    @property
    def gold_columns(self) -> list[str]:
        return [column for file in self.files for column in (file.roles.gold, file.roles.tweet_gold) if column]

    @property
    def tweet_label_columns(self) -> list[str]:
        return [column for file in self.files for column in (*file.roles.tweet_label, file.roles.tweet_gold) if column]

    @property
    def has_targets(self) -> bool:
        return any(file.roles.target for file in self.files)


def preview_of(source: Import, choices: Choices) -> Preview:
    preview, scheme = Preview(), [*spellings_in(Scheme(source.study)), *choices.labels]
    try:
        with files_of(source) as files:
            preview.file_count, preview.is_export = len(files), export_folder(files, choices) is not None
            for file, fitted in [] if preview.is_export else choices_by_file(files, choices)[:FILES_SHOWN]:
                _add_file(preview, file, fitted, scheme)
    except Refusal as refusal:
        preview.problem = str(refusal)
    return preview


def _add_file(preview: Preview, path: Path, choices: Choices, scheme: list[str]) -> None:
    with open_table(path, choices) as table:
        if table.format == layouts.TOTALS:
            return
        reader = TweetReader(table, choices, scheme)
        file = FilePreview(table, reader.roles, reader.remarks())
        preview.files.append(file)
        records = list(islice(table.records, ROWS_SEARCHED_FOR_LABELS if file.roles.label_uses else ROWS_SHOWN))
        rows = [record[1] for record in records if not isinstance(record, LeftOut)]
        _add_labels(preview, Counter(cells.get(c, "") for c in file.roles.label_uses for cells in rows), reader)

        table.records = iter(records[:ROWS_SHOWN])
        # Values that nobody has explained yet are shown as they are.
        unexplained = {value.value: value.value for value in preview.unknown_labels}
        reader.labels = LabelReader([*scheme, *unexplained], table.codes | choices.map | unexplained)
        for row in reader:
            if isinstance(row, LeftOut):
                file.left_out.append(row)
            else:
                file.rows.append(row)
        if not records:
            raise Refusal("It has only a header.")


def _add_labels(preview: Preview, counts: Counter[str], reader: TweetReader) -> None:
    if len({fold(value) for value in counts}) > 2 * MAX_LABELS:
        raise Refusal(f"Its label column holds {len(counts):,} different values. Choose another column, or none.")
    for value, count in counts.most_common():
        if value.strip():
            label = reader.labels.find(value)
            found = LabelValue(value.strip(), label, is_new=label in reader.choices.labels)
            preview.labels.setdefault(fold(value), found).count += count
