"""CSV, TSV and one tweet a line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice

from labeling.errors import Refusal
from labeling.reading import grids, headers, layouts, limits
from labeling.reading.choices import Choices
from labeling.reading.column_names import lone
from labeling.reading.decoding import BYTE_ORDER_MARK
from labeling.reading.headers import Line
from labeling.reading.records import LeftOut, Record, Table, quoted

SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "none": "\x1f"}
_NONE = SEPARATORS["none"]
_EXAMINED_LINES = 5000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
_R_ROW = re.compile(r'"\d+"([ \t,;|])')
_FENCE = re.compile(r"```\w*\s*")

csv.field_size_limit(limits.RECORD_CHARACTERS)


def read_delimited(
    lines: Iterator[str], suffix: str, choices: Choices, names: Collection[str], share_read: Callable[[], float]
) -> Table:
    first = _first_lines(lines)
    if first and (_EXCEL_HINT.fullmatch(first[0]) or _FENCE.fullmatch(first[0])):
        first = ["\n", *(line for line in first[1:] if not _FENCE.fullmatch(line))]
    if r_separator := _separator_of_r_table(first):
        first, lines = [f'""{r_separator}{first[0]}', *map(_quotes_doubled, first[1:])], map(_quotes_doubled, lines)
    lines = chain(first, lines)
    is_plain_text = suffix not in (".csv", ".tsv", ".tab")
    separator = _chosen(choices.separator) or r_separator or _separator_of(first, names, suffix == ".csv")
    if separator == _NONE:
        table = _one_a_line(lines, first, is_plain_text, choices, names, share_read)
    else:
        bare = separator == "\t" and _has_bare_quotes(first)
        rows = _split(lines, separator) if bare else _parse(lines, separator, spaced=_is_spaced(first, separator))
        table = grids.table_of(rows, "TSV" if separator == "\t" else "CSV", names, choices, share_read)
    table.separator = next((name for name, sign in SEPARATORS.items() if sign == separator), separator)
    return table


def _first_lines(lines: Iterator[str]) -> list[str]:
    first, size = [], 0
    for line in islice(lines, _EXAMINED_LINES):
        first.append(line)
        size += len(line)
        if size > limits.MB:
            break
    return first


def _separator_of_r_table(first: list[str]) -> str:
    """Where R's write.table wrote it: every row starts with its number in quotes, which the header does not name."""
    start = _R_ROW.match(first[1]) if len(first) > 1 else None
    if not start or not re.fullmatch(rf'"[^"]+"({re.escape(start[1])}"[^"]+")*\s*', first[0]):
        return ""
    rows = [cells for _, cells in islice(_parse(map(_quotes_doubled, first), start[1]), grids.TOP_ROWS)]
    fits = all(len(cells) == len(rows[0]) + 1 and cells[0].isdecimal() for cells in rows[1:])
    return start[1] if fits and any(cells[-1] for cells in rows[1:]) else ""


def _quotes_doubled(line: str) -> str:
    return line.replace('\\"', '""')


def _chosen(given: str) -> str:
    separator = SEPARATORS.get(given.lower(), given.replace("\\t", "\t"))
    if len(separator) > 1 or separator in ('"', "\r", "\n"):
        raise Refusal(f"The separator must be one character or one of {', '.join(SEPARATORS)}, not {quoted(given)}.")
    return separator


def _separator_of(first: list[str], names: Collection[str], is_csv: bool) -> str:
    """The separator that shows a header, else a known layout, else rows of one width."""

    def merit(separator: str) -> tuple[int, bool, float]:
        top = list(islice(_parse(first, separator), grids.TOP_ROWS))
        if not top:
            return 0, False, 0
        place, known = headers.find_header(top, names)
        if separator == _NONE:
            return headers.find_header(top, lone(names))[1], False, 0.8
        if known and len(top[place][1]) > 1 and 2 * sum(len(cells) > 1 for _, cells in top[place:]) >= len(top[place:]):
            return known + 1, False, 0
        place = headers.first_wide_row([headers.trimmed(cells) for _, cells in top])
        rows = [cells for _, cells in top[place:]]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        is_table = width > 1 and (separator == "\t" or not _is_prose(rows, is_csv))
        has_layout = layouts.by_cells([headers.trimmed(row) or row for row in rows], separator == "\t") is not None
        return 0, has_layout, count / len(rows) if is_table else 0

    return max(SEPARATORS.values(), key=merit)


def _is_prose(rows: list[list[str]], is_csv: bool) -> bool:
    """Whether the separator is only punctuation: a space follows it or, outside a CSV file, words precede it."""
    spaced = sum(cell.startswith(" ") for row in rows for cell in row[1:2])
    return 2 * spaced > sum(len(row) > 1 for row in rows) or (not is_csv and any(" " in row[0] for row in rows))


def _is_spaced(first: list[str], separator: str) -> bool:
    """Whether the file was typed with a space after every separator, header included."""
    header = next((line for line in first if separator in line), "")
    return separator != "\t" and 0 < header.count(separator) == header.count(separator + " ")


def _has_bare_quotes(lines: list[str]) -> bool:
    """Whether quotes are only text here, as in most tab files that a script wrote: a row a line, some unbalanced."""
    widths = Counter(line.rstrip().count("\t") for line in lines if line.strip())
    opening = [cell for line in lines for cell in line.rstrip("\r\n").split("\t") if cell.startswith('"')]
    unbalanced = any(not re.fullmatch(r'"([^"]|"")*+"', cell) for cell in opening)
    return unbalanced and len(widths) == 1 and len(opening) <= len(lines)


def _split(lines: Iterable[str], separator: str) -> Iterator[Line]:
    rows = enumerate((line.removeprefix(BYTE_ORDER_MARK) for line in lines), 1)
    return ((number, line.rstrip("\r\n").split(separator)) for number, line in rows if line.strip())


def _parse(lines: Iterable[str], separator: str, *, spaced: bool = False) -> Iterator[Line]:
    """CSV's rules, but a quote that is not closed properly stays text and takes no other row with it."""
    lines, number = iter(lines), 1
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line if taken else line.removeprefix(BYTE_ORDER_MARK))
            yield taken[-1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=spaced):
                if len(taken) > 1 and separator == "\t" and _are_whole_rows(taken, len(cells)):
                    break
                if cells and (cells[0].strip() or "".join(cells).strip()):
                    yield number, cells
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        yield number, _loosely(taken[0], separator)
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _are_whole_rows(lines: list[str], width: int) -> bool:
    return width > 1 and all(line.count("\t") == width - 1 for line in lines)


def _loosely(line: str, separator: str) -> list[str]:
    """The cells of a line whose quotes break the rules. Only quotes around a whole cell are taken off."""
    sign = re.escape(separator)
    cells = re.findall(rf'(?:"(.*?)"(?={sign})|([^{sign}]*)){sign}', line.rstrip("\r\n") + separator)
    return [inner.replace('""', '"') or bare for inner, bare in cells]


def _one_a_line(
    lines: Iterator[str],
    first: list[str],
    is_plain_text: bool,
    choices: Choices,
    names: Collection[str],
    share_read: Callable[[], float],
) -> Table:
    rows, names = _split if is_plain_text else _parse, lone(names)
    top = list(islice(rows(first, _NONE), grids.TOP_ROWS))
    if top and (choices.no_header or not headers.find_header(top, names)[1]):
        records: Iterator[Record | LeftOut] = ((n, {"text": _NONE.join(cells)}) for n, cells in rows(lines, _NONE))
        return Table("One tweet a line", ["text"], records, share_read, has_header=False)
    return grids.table_of(rows(lines, _NONE), "One tweet a line", names, choices, share_read)
