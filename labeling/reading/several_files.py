"""One set of choices, for files whose columns differ."""

from dataclasses import replace
from pathlib import Path

from labeling.errors import Refusal
from labeling.reading.choices import FILE_NAME, NO_COLUMN, Choices
from labeling.reading.column_names import given_as, listed, named
from labeling.reading.records import Table, quoted
from labeling.reading.tables import open_table


def choices_by_file(files: list[Path], choices: Choices) -> list[tuple[Path, Choices]]:
    """Each file with the choices that fit it. Files that name tweets by id come after those that bring them."""
    if len(files) == 1:
        return [(files[0], choices)]
    columns, openings = {}, set()
    for file in files:
        with open_table(file, choices) as table:
            columns[file] = table.columns
            openings.add(_doccano_opening(table))
    for name in choices.named_columns:
        if not any(given_as(name, own) for own in columns.values()):
            every = list(dict.fromkeys(column for own in columns.values() for column in own))
            raise Refusal(f"No file has a column {quoted(name)}. The columns are {listed(every)}.")
    fitted = [(file, _fitted(choices, columns[file])) for file in files]
    # doccano exports the same texts once for each annotator, in a file of their name.
    if len(openings) == 1 and all(openings) and not choices.annotator:
        fitted = [(file, replace(own, annotator=FILE_NAME)) for file, own in fitted]
    return sorted(fitted, key=lambda pair: not (pair[1].text or named("text", columns[pair[0]])))


def _doccano_opening(table: Table) -> str:
    """The first text of a doccano file that names no annotator."""
    first = table.peek() if table.format == "doccano" and not named("annotator", table.columns) else []
    return first[0].get("text", "") if first else ""


def _fitted(choices: Choices, columns: list[str]) -> Choices:
    """A missing column is recognised instead, but no label is read that the user did not name."""

    def if_present(name: str) -> str:
        return name if name == NO_COLUMN or (name and given_as(name, columns)) else ""

    return replace(
        choices,
        text=if_present(choices.text),
        id=if_present(choices.id),
        annotator=if_present(choices.annotator),
        target=if_present(choices.target),
        label=[if_present(name) or NO_COLUMN for name in choices.label],
        gold=list(filter(if_present, choices.gold)),
        tweet_label=list(filter(if_present, choices.tweet_label)),
    )
