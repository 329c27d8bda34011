"""A table's rows as tweets, with their targets and labels."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from labeling.errors import Refusal
from labeling.reading import archives, columns, limits, mentions
from labeling.reading.choices import Choices
from labeling.reading.labels import NOT_THIS_ENTITY, LabelReader
from labeling.reading.other_tools import SPAN_TAG
from labeling.reading.records import Cells, LeftOut, Table
from labeling.reading.tables import open_table

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ROUNDED = re.compile(r"\d([.,]\d+)?[Ee]\+\d\d")
_WHOLE_FLOAT = re.compile(r"\d{1,30}\.0")
_NO_ID = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None"}


@dataclass(slots=True)
class Row:
    """One row of a file. With a target, its labels are the target's; `text` is empty where only an id is given."""

    line: int
    id: str
    text: str
    cells: Cells
    label: str = ""
    votes: tuple[tuple[str, str], ...] = ()
    target: str = ""
    concept: str = ""
    spans: tuple[mentions.Span, ...] = ()


def read_tweets(path: Path, choices: Choices | None = None, scheme: Iterable[str] | None = None) -> Iterator[Row]:
    """Every row of a file that holds texts. A row that cannot be used is refused, so none goes missing."""
    choices = choices or Choices()
    with archives.unpacked([path]) as files:
        for file in files:
            with open_table(file, choices) as table:
                reader = TweetReader(table, choices, scheme)
                if not reader.roles.text:
                    raise reader.no_text()
                for row in reader:
                    if isinstance(row, LeftOut):
                        raise Refusal(f"Line {row.line} cannot be used. {row.reason}")
                    row.spans = tuple(reader.locate(row, row.text))
                    yield row


def id_from_text(text: str) -> str:
    """The same on every import, so a file without ids can be imported twice."""
    return "t" + blake2b(text.encode(), digest_size=8).hexdigest()


class TweetReader:
    def __init__(self, table: Table, choices: Choices, scheme: Iterable[str] | None, *, may_add_labels: bool = False):
        self.table, self.choices = table, choices
        open_ended = may_add_labels and table.brings_scheme
        self.labels = LabelReader(scheme, table.codes | choices.map, open_ended=open_ended)
        self.sample = table.peek()
        self.roles = self._recognise()
        self.rounded_ids = 0

    def __iter__(self) -> Iterator[Row | LeftOut]:
        roles = self.roles
        if not (roles.text or (roles.id and (roles.label or roles.target))):
            raise self.no_text()
        filled = {column for cells in self.sample for column, cell in cells.items() if cell}
        for record in self.table.records:
            if isinstance(record, LeftOut):
                yield record
                continue
            line, cells = record
            if not filled.issuperset(cells) and any(cell and name not in filled for name, cell in cells.items()):
                self._recognise_again(line, cells, filled)
            try:
                yield self._row(line, cells)
            except _Unusable as reason:
                yield LeftOut(line, str(reason))

    def no_text(self) -> Refusal:
        if not self.table.columns and isinstance(first := next(self.table.records, None), LeftOut):
            return Refusal(f"None of its first rows can be read. Line {first.line}: {first.reason}")
        return Refusal(
            f"No column is plainly the text; it has {columns.listed(self.table.columns)}. "
            "Choose one in the preview or with --text, and give --no-header if the first row is a tweet."
        )

    def locate(self, row: Row, text: str) -> list[mentions.Span]:
        """The spans of the row's target in `text`, which for a row without one is the stored tweet's."""
        if not row.target or row.spans:
            return list(row.spans)
        roles = self.roles
        spans, start, end = (row.cells.get(column, "").strip() for column in (roles.spans, roles.start, roles.end))
        if spans:
            return mentions.from_list(text, spans)
        return mentions.from_offsets(row.target, text, start, end) if start or end else mentions.find(row.target, text)

    def _recognise(self) -> columns.Roles:
        if len(self.table.columns) > limits.COLUMNS:
            raise Refusal(f"It has more than the limit of {limits.COLUMNS:,} columns.")
        return columns.recognise(self.table.columns, self.sample, self.choices, lambda v: bool(self.labels.find(v)))

    def _recognise_again(self, line: int, cells: Cells, filled: set[str]) -> None:
        """A column may get its first value, and JSON a new key, on any line."""
        self.table.columns += [column for column in cells if column not in self.table.columns]
        self.sample.append(cells)
        before, self.roles = self.roles.label, self._recognise()
        after = self.roles.label
        if filled & set(before) != filled & set(after) or (len(before) == 1 < len(after) and before[0] in filled):
            raise Refusal(
                f"From line {line} on, {columns.listed(after)} hold labels. Name the label columns with --label."
            )
        filled.update(column for column, cell in cells.items() if cell)

    def _row(self, line: int, cells: Cells) -> Row:
        roles = self.roles
        text = cells.get(roles.text, "") if roles.text else ""
        if roles.text and not text.strip():
            raise _Unusable("It has no text.")
        if len(text) > limits.TEXT_CHARACTERS:
            raise _Unusable(f"Its text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters.")
        joined = "".join(cells.values())
        if "\0" in joined or (not joined.isascii() and _UNSTORABLE.search(joined)):
            raise _Unusable("It holds a NUL or half of an emoji, which cannot be stored as text.")
        row = Row(line, self._id(cells.get(roles.id, "") if roles.id else "", text), text, cells)
        if roles.target and (target := cells.get(roles.target, "").strip()):
            self._read_target(row, _short(target, "target"))
        if roles.label:
            self._read_labels(row)
        return row

    def _id(self, cell: str, text: str) -> str:
        id = cell.strip()
        if id.isdecimal() and len(id) < 30:
            return id
        if _WHOLE_FLOAT.fullmatch(id):
            return id[:-2]
        is_rounded = bool(_ROUNDED.fullmatch(id))
        if not is_rounded and id not in _NO_ID:
            return _short(id, "id")
        if not text:
            raise _Unusable("A spreadsheet has rounded its id." if is_rounded else "It has neither an id nor a text.")
        self.rounded_ids += is_rounded
        return id_from_text(text)

    def _read_target(self, row: Row, target: str) -> None:
        row.target = target
        if self.roles.concept:
            row.concept = _short(row.cells.get(self.roles.concept, "").strip(), "concept", 60)
        if self.roles.concept == SPAN_TAG and self.roles.label and self.labels.find(row.concept):
            row.cells[self.roles.label[0]] = row.cells.get(self.roles.label[0]) or row.concept
            row.concept = ""
        if row.text:
            try:
                row.spans = tuple(self.locate(row, row.text))
            except mentions.BadOffsets as error:
                raise _Unusable(str(error)) from error

    def _read_labels(self, row: Row) -> None:
        roles, cells = self.roles, row.cells
        given = [(c, label) for c in roles.label if (label := self.labels.read(cells.get(c, ""), row.line))]
        if not given:
            return
        if cells.get("counted", "").lower() == "false":
            raise _Unusable("The study that it comes from did not count this vote.")
        if not row.target and any(label == NOT_THIS_ENTITY for _, label in given):
            raise _Unusable("It says “not this entity” but names no target.")
        if len(roles.label) > 1:
            row.votes = tuple((_short(column, "annotator"), label) for column, label in given)
        elif not roles.annotator:
            row.label = given[0][1]
        elif annotator := cells.get(roles.annotator, "").strip():
            row.votes = ((_short(annotator, "annotator"), given[0][1]),)
        else:
            raise _Unusable("It has a label but no annotator.")


class _Unusable(Exception):
    """Why a row is left out."""


def _short(name: str, what: str, limit: int = limits.NAME_CHARACTERS) -> str:
    if len(name) > limit:
        raise _Unusable(f"Its {what} is longer than the limit of {limit} characters.")
    return name
