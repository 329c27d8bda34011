"""Which of a table's first rows is its header."""

from collections.abc import Collection

from labeling.reading.column_names import lone, plain
from labeling.reading.labels import is_code

Line = tuple[int, list[str]]

# Unlike "Message" or "Tweet", these are not a tweet of one word.
_UNMISTAKABLE = {"text", "fulltext", "tweettext", "entity"}


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at its end."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def find_header(top: list[Line], names: Collection[str]) -> tuple[int, int]:
    """The place in `top` of the header, and how many known column names it has.

    A cell of data may be such a name too, so a row under others as wide as itself needs more to speak for it.
    """
    best, best_count, best_width = 0, 0, 0
    above: list[tuple[int, str]] = []
    for place, (_, cells) in enumerate(top):
        known = {plain(cell) for cell in set(cells) if len(cell) < 60}.intersection(names)
        filled = sum(bool(cell.strip()) for cell in cells)
        # A data frame's index has no name.
        width = filled + (filled > 1 and not cells[0].strip())
        if len(known) > best_count or len(known) == best_count == 1:
            peers = sum(wide >= width and not _is_comment(start, width, known) for wide, start in above)
            if not peers:
                is_header = True
            elif len(known) == 1:
                is_header = not best_count and _follows_gap(top, place) and (place == 1 or known <= _UNMISTAKABLE)
            else:
                has_header = best_width == width and not lone(names).isdisjoint(map(plain, top[best][1]))
                is_header = (peers == 1) + (len(known) == filled) + _follows_gap(top, place) > has_header
            if is_header:
                best, best_count, best_width = place, len(known), width
        above.append((width, cells[0]))
    return best, best_count


def _is_comment(start: str, width: int, known: set[str]) -> bool:
    """Of a row above the one with these `known` names. "#" may head the row numbers, and "#happy" may be a tweet."""
    if start == "#":
        return width == 1
    return start.startswith(("# ", "##")) or (start.startswith("#") and (width > 1 or known <= _UNMISTAKABLE))


def _follows_gap(top: list[Line], place: int) -> bool:
    """Whether an empty line sets it off from the row above, in a file that does not have one after each row."""
    before, line, *after = (number for number, _ in top[place - 1 : place + 2])
    return line > before + 1 + "".join(top[place - 1][1]).count("\n") and after in ([], [line + 1])


def starts_with_data(rows: list[list[str]]) -> bool:
    """Whether the first row is like the rest: it has a number above numbers, or a value that comes again."""
    first, below = rows[0], [row for row in rows[1:] if row != rows[0]]
    if [cell for cell in first if cell] == [str(number) for number in range(sum(map(bool, first)))]:
        return False
    columns = ((cell, [row[n] for row in below if n < len(row)]) for n, cell in enumerate(first) if cell.strip())
    return any(cell in cells or (is_code(cell) and all(map(is_code, filter(None, cells)))) for cell, cells in columns)


def first_wide_row(rows: list[list[str]]) -> int:
    """Where a table without a known header starts: below any title and comments."""
    is_wide = [len(row) > 1 and not row[0].startswith("# ") for row in rows]
    return is_wide.index(True) if 2 * sum(is_wide[-10:]) >= len(is_wide[-10:]) else 0
