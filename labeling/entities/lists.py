"""Read an entity list from a file, or from what someone typed."""

import ast
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson
from django.core.files.uploadedfile import UploadedFile

from labeling.entities.catalogue import MAX_ENTITIES, Entry
from labeling.errors import Refusal
from labeling.reading.choices import Choices
from labeling.reading.limits import MB
from labeling.reading.records import MISSING, Cells
from labeling.reading.tables import read_table

MAX_BYTES = 20 * MB
NAME_COLUMNS = ("entity", "name", "entities")
CONCEPT_COLUMNS = ("concept", "type", "category")
ALIAS_COLUMNS = ("aliases", "alias", "synonyms")
CASE_COLUMN = "case_sensitive"
YES, NO = {"true", "yes", "y", "1"}, {"false", "no", "n", "0", "[]"}


def read_entries(path: Path, choices: Choices | None = None) -> list[Entry]:
    entries: list[Entry] = []
    for line, cells in read_table(path, [*NAME_COLUMNS, *CONCEPT_COLUMNS, *ALIAS_COLUMNS, CASE_COLUMN], choices):
        # One name a line is read as a column of texts.
        if list(cells) == ["text"] or (choices and choices.no_header):
            cells = dict(zip(("entity", "concept", "aliases", CASE_COLUMN), cells.values(), strict=False))
        if not entries and cells.keys().isdisjoint(NAME_COLUMNS):
            raise Refusal(f'{path.name} has no column "entity". Start it with the header: entity, concept, aliases.')
        if len(entries) == MAX_ENTITIES:
            raise Refusal(f"{path.name} holds more than {MAX_ENTITIES:,} entities, which is the most for one list.")
        if not _cell(cells, NAME_COLUMNS):
            raise Refusal(f"{path.name}: line {line} has no entity.")
        entries.append(_entry(cells))
    if not entries:
        raise Refusal(f"{path.name} holds no entities.")
    return entries


def read_upload(file: UploadedFile) -> list[Entry]:
    if (file.size or 0) > MAX_BYTES:
        raise Refusal(f"An entity list may have {MAX_BYTES // MB} MB at most.")
    with TemporaryDirectory() as folder:
        path = Path(folder, "entities" + "".join(re.findall(r"\.[A-Za-z]{1,8}$", file.name or "")))
        path.write_bytes(file.read())
        return read_entries(path)


def split_names(cell: str) -> list[str]:
    """A JSON or Python list, or names between bars, semicolons or line breaks; failing those, between commas."""
    names = re.split(r"[|;\r\n]" if re.search(r"[|;\r\n]", cell) else ",", cell)
    if cell.startswith("["):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            names = [str(name) for name in _listed(cell) if name is not None]
    return [name.strip() for name in names if name.strip()]


def _listed(cell: str) -> list[object]:
    try:
        return list(orjson.loads(cell))
    except orjson.JSONDecodeError:
        # numpy writes no commas, and Python would join such names into one.
        return list(ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ",", cell)))


def _optional(cells: Cells, columns: tuple[str, ...]) -> str:
    cell = _cell(cells, columns)
    return "" if cell in MISSING else cell


def _cell(cells: Cells, columns: tuple[str, ...]) -> str:
    return next((cells[column].strip() for column in columns if column in cells), "")


def _entry(cells: Cells) -> Entry:
    aliases = split_names(_optional(cells, ALIAS_COLUMNS))
    entry = Entry(_cell(cells, NAME_COLUMNS), _optional(cells, CONCEPT_COLUMNS), aliases)
    case = _optional(cells, (CASE_COLUMN,))
    if case.lower() in YES:
        entry.case_sensitive = [entry.name, *entry.aliases]
    elif case:
        entry.case_sensitive = [] if case.lower() in NO else split_names(case)
    return entry
