"""JSON values and Parquet rows as a table, each read by its shape."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from labeling.errors import Refusal
from labeling.reading import limits, other_tools, twitter
from labeling.reading.choices import Choices
from labeling.reading.column_names import given_as, named
from labeling.reading.json_values import TOO_DEEP, Values
from labeling.reading.records import Cells, LeftOut, Record, Table, as_text

Json = dict[str, Any]
Shape = tuple[str, Callable[[Json], bool], Callable[[Json], Iterator[Json]]]

_TOOLS: list[Shape] = [
    ("Label Studio", other_tools.is_label_studio, other_tools.from_label_studio),
    ("doccano", other_tools.is_doccano, other_tools.from_doccano),
]
_SHAPES: list[Shape] = [
    ("X API v1.1", twitter.is_v1, twitter.from_v1),
    ("X account archive", twitter.is_archived, twitter.from_archive),
    ("X API v2", twitter.is_v2, twitter.from_v2),
    _TOOLS[0],
    ("X API v2", twitter.is_v2_page, twitter.from_v2_page),
    _TOOLS[1],
]
_NESTED = {list, dict}


def table_of(values: Values, format: str, choices: Choices, share_read: Callable[[], float]) -> Table:
    first = list(islice(values, 3))
    if not first:
        raise Refusal("It is empty.")
    items = [item for value in first if not isinstance(value, LeftOut) for item in _unwrapped(value[1], choices)[:1]]
    shape = next((shape for item in items if isinstance(item, dict) and (shape := _shape_of(item))), None)
    table = Table(shape[0] if shape else format, [], _records(chain(first, values), choices), share_read)
    table.brings_scheme, table.missing = shape in _TOOLS, frozenset({""})
    table.columns = list({column: None for cells in table.peek() for column in cells})
    return table


def _shape_of(item: Json) -> Shape | None:
    return next((shape for shape in _SHAPES if shape[1](item)), None)


def _records(values: Values, choices: Choices) -> Iterator[Record | LeftOut]:
    for value in values:
        if isinstance(value, LeftOut):
            yield value
            continue
        line, item = value
        if isinstance(item, dict) and _NESTED.isdisjoint(map(type, item.values())):
            yield line, {key: as_text(cell) for key, cell in item.items()}
        else:
            for inner in _unwrapped(item, choices):
                yield from _records_of(line, inner)


def _records_of(line: int, item: Any) -> list[Record | LeftOut]:
    if isinstance(item, str):
        return [(line, {"text": item})]
    if not isinstance(item, dict):
        _check_nesting(item, 1)
        return [LeftOut(line, "It is not a JSON object.")]
    shape = _shape_of(item)
    try:
        return [(line, _flat(row)) for row in (shape[2](item) if shape else [item])]
    except (AttributeError, KeyError, IndexError, TypeError):
        return [LeftOut(line, f"A part of it is missing or is not as {shape[0] if shape else 'JSON'} writes it.")]


def _unwrapped(item: Any, choices: Choices) -> list[Any]:
    """The rows in a value that only wraps them: {"tweets": [...]}, or a data frame saved by column or split."""
    if not isinstance(item, dict) or _shape_of(item):
        return [item]
    if isinstance(item.get("columns"), list) and isinstance(item.get("data"), list):
        return [dict(zip(map(str, item["columns"]), row, strict=False)) for row in item["data"] if type(row) is list]
    keys = list(item)
    text = item.get(_chosen(choices.text, keys) or named("text", keys))
    if any(isinstance(item.get(_chosen(name, keys)), str | int | float) for name in choices.label):
        return [item]
    if isinstance(text, str) or ("tweet_id" in item and not isinstance(item["tweet_id"], list | dict)):
        return [item]
    if len(item) > 1 and isinstance(text, list) and all(type(v) is list and len(v) == len(text) for v in item.values()):
        return [dict(zip(item, row, strict=True)) for row in zip(*item.values(), strict=True)]
    if isinstance(text, dict) and all(type(v) is dict and v.keys() == text.keys() for v in item.values()):
        return [{column: cells[row] for column, cells in item.items()} for row in text]
    for key, value in item.items():
        if isinstance(value, list) and value and (isinstance(value[0], dict) or value is text) and key != "errors":
            return value
    if item and all(isinstance(row, dict) and named("text", list(row)) for row in item.values()):
        return [row if named("id", list(row)) or len(item) == 1 else {"id": key} | row for key, row in item.items()]
    return [item]


def _chosen(name: str, keys: list[str]) -> str:
    """A number means a column of the rows, never a key of what wraps them."""
    return given_as(name, keys) if name and not name.isdecimal() else ""


def _flat(item: Json, prefix: str = "", depth: int = 1) -> Cells:
    """Objects inside objects become columns such as user.name; lists stay JSON."""
    cells: Cells = {}
    for key, value in item.items():
        if isinstance(value, dict) and depth < 3:
            cells |= _flat(value, f"{prefix}{key}.", depth + 1)
        else:
            _check_nesting(value, depth)
            cells[f"{prefix}{key}"] = as_text(value)
    return cells


def _check_nesting(value: Any, depth: int) -> None:
    if isinstance(value, list | dict):
        if depth >= limits.NESTING:
            raise Refusal(TOO_DEEP)
        for inner in value.values() if isinstance(value, dict) else value:
            _check_nesting(inner, depth + 1)
