"""A table's rows as tweets, with their targets and labels."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path

from labeling.errors import Refusal
from labeling.reading import archives, columns, limits, mentions, row_numbers
from labeling.reading.choices import Choices
from labeling.reading.column_names import listed
from labeling.reading.label_columns import is_telling
from labeling.reading.labels import NOT_THIS_ENTITY, LabelReader
from labeling.reading.other_tools import SPAN_TAG
from labeling.reading.records import MISSING, Cells, LeftOut, Table
from labeling.reading.tables import open_table

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ROUNDED = re.compile(r"\d([.,]\d+)?[Ee]\+\d\d")
_WHOLE_FLOAT = re.compile(r"\d{1,30}\.0")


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
    # The tweet's own labels, where the row gives them beside its target's.
    of_tweet: "Row | None" = None

    @property
    def is_labelled(self) -> bool:
        return bool(self.label or self.votes or self.of_tweet)


def read_tweets(
    path: Path,
    choices: Choices | None = None,
    scheme: Iterable[str] | None = None,
    tell: Callable[[str], None] | None = None,
) -> Iterator[Row]:
    """Every question in a file that holds texts. Without `tell`, a row that cannot be used is refused."""
    seen: set[tuple[object, ...]] = set()
    for row, reader in read_rows(path, choices or Choices(), scheme):
        if isinstance(row, LeftOut):
            if tell is None:
                raise Refusal(f"{reader.table.name}: Line {row.line} cannot be used. {row.reason}")
            tell(row.in_words(reader.table.name))
            continue
        if (tweet := row.of_tweet) and (key := (tweet.id, tweet.label, tweet.votes)) not in seen:
            seen.add(key)
            yield tweet
        yield row


def read_rows(
    path: Path, choices: Choices, scheme: Iterable[str] | None
) -> Iterator[tuple[Row | LeftOut, "TweetReader"]]:
    """Every row of a file that holds texts, with its reader."""
    with archives.unpacked([path]) as files:
        for file in files:
            with open_table(file, choices) as table:
                reader = TweetReader(table, choices, scheme)
                if not reader.roles.text:
                    raise reader.no_text()
                yield from ((row, reader) for row in reader)


def id_from_text(text: str) -> str:
    """The same on every import, so a file without ids can be imported twice."""
    return "t" + blake2b(text.encode(), digest_size=8).hexdigest()


class TweetReader:
    def __init__(self, table: Table, choices: Choices, scheme: Iterable[str] | None, *, may_add_labels: bool = False):
        self.table, self.choices = table, choices
        open_ended = may_add_labels and table.brings_scheme
        self.labels = LabelReader(scheme, table.codes | choices.map, open_ended=open_ended)
        self.sample = table.peek()
        self.rounded_ids = 0
        self.roles = self._recognise()
        if not choices.id and table.reopen and row_numbers.could_number_votes(self.roles):
            with table.reopen() as again:
                if row_numbers.seems_to_number_votes(again.records, self.roles):
                    self.roles = replace(self.roles, doubt=self.roles.doubt or row_numbers.DOUBT)

    def __iter__(self) -> Iterator[Row | LeftOut]:
        roles = self.roles
        if roles.doubt and (roles.text or roles.id):
            raise Refusal(roles.doubt)
        if not (roles.text or (roles.id and (roles.label_uses or roles.target))):
            raise self.no_text()
        filled = {column for cells in self.sample for column, cell in cells.items() if cell not in MISSING}
        for record in self.table.records:
            if isinstance(record, LeftOut):
                yield record
                continue
            line, cells = record
            if not filled.issuperset(cells) and not MISSING.issuperset(map(cells.get, cells.keys() - filled)):
                self._recognise_again(line, cells, filled)
            try:
                yield self._row(line, cells)
            except _Unusable as reason:
                yield LeftOut(line, str(reason), cells)

    def remarks(self) -> list[str]:
        """What the user may have meant otherwise."""
        roles, name, remarks = self.roles, self.table.name, []
        if roles.unread:
            remarks.append(f"In {name}, labels in {listed(roles.unread)} are not read unless chosen, as with --label.")
        return remarks

    def no_text(self) -> Refusal:
        if not self.table.columns and isinstance(first := next(self.table.records, None), LeftOut):
            return Refusal(f"None of its first rows can be read. Line {first.line}: {first.reason}")
        return Refusal(
            f"No column is plainly the text; it has {listed(self.table.columns)}. "
            "Choose one in the preview or with --text, and give --no-header if the first row is a tweet."
        )

    def locate(self, row: Row, text: str) -> list[mentions.Span]:
        """The spans of the row's target in `text`, which for a row without one is the stored tweet's."""
        if not row.target or row.spans:
            return list(row.spans)
        spans, start, end = self._offsets(row.cells)
        if spans:
            return mentions.from_list(text, spans)
        return mentions.from_offsets(row.target, text, start, end) if start or end else mentions.find(row.target, text)

    def _offsets(self, cells: Cells) -> list[str]:
        given = (cells.get(column, "").strip() for column in (self.roles.spans, self.roles.start, self.roles.end))
        return ["" if cell in MISSING else cell for cell in given]

    def _is_a_name(self, word: str, row: Row) -> bool:
        """Of a word for an empty cell, such as NA. Goldfinch's own votes, which are "counted", write no such word."""
        if any(self._offsets(row.cells)) or "counted" in row.cells:
            return True
        # "None" begins too many sentences.
        if word in ("None", row.text) or word not in row.text:
            return False
        return any(row.text[a:b] == word for a, b in mentions.find(word, row.text))

    def _recognise(self) -> columns.Roles:
        limits.check_columns(self.table.columns)
        return columns.recognise(self.table.columns, self.sample, self.choices, self.labels)

    def _recognise_again(self, line: int, cells: Cells, filled: set[str]) -> None:
        """A column may get its first value, and JSON a new key, on any line."""
        new = [column for column in cells if column not in self.table.columns]
        self.table.columns += new
        limits.check_columns(self.table.columns)
        self.sample.append(cells)
        newly_filled = [column for column in cells.keys() - filled if cells[column] not in MISSING]
        if any(map(is_telling, new + newly_filled)) or any(self.labels.find(cells[c]) for c in newly_filled):
            before, self.roles = self.roles.label_uses, self._recognise()
            after = self.roles.label_uses
            if self.roles.doubt or any(before.get(column) != after.get(column) for column in filled):
                changed = listed(list(before | after) or self.roles.unread)
                raise Refusal(f"From line {line} on, {changed} hold labels. Name the label columns with --label.")
        else:
            self.roles.other.extend(new)
        filled.update(newly_filled)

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
        target = cells.get(roles.target, "").strip() if roles.target else ""
        if target and (target not in self.table.missing or self._is_a_name(target, row)):
            self._read_target(row, _short(target, "target"))
        if roles.label or roles.gold:
            self._read_labels(row, roles.label, roles.gold)
        return self._with_tweets_labels(row) if roles.labels_tweet_apart else row

    def _with_tweets_labels(self, row: Row) -> Row:
        if row.is_labelled and not row.target:
            raise _Unusable("It has a target's label but no target.")
        tweet = Row(row.line, row.id, row.text, row.cells)
        self._read_labels(tweet, self.roles.tweet_label, self.roles.tweet_gold)
        row.of_tweet = tweet if tweet.is_labelled else None
        return row if row.target else tweet

    def _id(self, cell: str, text: str) -> str:
        id = cell.strip()
        if id.isdecimal() and len(id) < 30:
            return id
        if _WHOLE_FLOAT.fullmatch(id):
            return id[:-2]
        is_rounded = bool(_ROUNDED.fullmatch(id))
        if not is_rounded and id not in MISSING:
            return _short(id, "id")
        if not text:
            raise _Unusable("A spreadsheet has rounded its id." if is_rounded else "It has neither an id nor a text.")
        self.rounded_ids += is_rounded
        return id_from_text(text)

    def _read_target(self, row: Row, target: str) -> None:
        row.target = target
        if self.roles.concept:
            concept = row.cells.get(self.roles.concept, "").strip()
            row.concept = "" if concept in self.table.missing else _short(concept, "concept", 60)
        if self.roles.concept == SPAN_TAG and self.roles.label and self.labels.find(row.concept):
            row.cells[self.roles.label[0]] = row.cells.get(self.roles.label[0]) or row.concept
            row.concept = ""
        if row.text:
            try:
                row.spans = tuple(self.locate(row, row.text))
            except mentions.BadOffsets as error:
                raise _Unusable(str(error)) from error

    def _read_labels(self, row: Row, label_columns: list[str], gold: str) -> None:
        roles, cells = self.roles, row.cells
        given = [(c, label) for c in label_columns if (label := self.labels.read(cells.get(c, ""), row.line))]
        if gold:
            row.label = self.labels.read(cells.get(gold, ""), row.line)
        if not (given or row.label):
            return
        if cells.get("counted", "").lower() == "false":
            raise _Unusable("The study that it comes from did not count this vote.")
        if not row.target and (row.label == NOT_THIS_ENTITY or any(label == NOT_THIS_ENTITY for _, label in given)):
            raise _Unusable("It says “not this entity” but names no target.")
        if not roles.are_votes(label_columns, gold):
            row.label = given[0][1]
        elif not (roles.annotator and given):
            row.votes = tuple((_short(column, "annotator"), label) for column, label in given)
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
