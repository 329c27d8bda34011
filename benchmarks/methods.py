"""Writes the tables in docs/methods.md: each method beside its paper's figure, and its time and memory.

python -m benchmarks.methods [TABLE...]      with the public datasets in GOLDFINCH_DATA
"""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks import methods_papers, methods_speed

PAGE = Path(__file__).resolve().parent.parent / "docs" / "methods.md"
TABLES = {
    # These come first, while this process is small: a child's peak memory starts at its parent's.
    "speed": methods_speed.each_method,
    "whole": methods_speed.whole_comparison,
    "shares": methods_papers.survey_shares,
    "all-labels": methods_papers.survey_all_labels,
    "characters": methods_papers.characters,
    "rules": methods_papers.rules,
    "streams": methods_papers.streams,
}


def markdown(rows: Iterable[Sequence[object]]) -> str:
    lines = []
    for row in rows:
        lines.append("| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
        print(lines[-1], flush=True)
    lines.insert(1, "| --- " * (lines[0].count("|") - 1) + "|")
    return "\n".join(lines)


def write_table(name: str) -> None:
    table = markdown(TABLES[name]())
    place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page = place.sub(lambda _: f"{table}\n", PAGE.read_text(encoding="utf-8"), count=1)
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(TABLES):
        sys.exit(f"No table is called {', '.join(unknown)}. Choose from: {', '.join(TABLES)}.")
    for table_name in [name for name in TABLES if name in (sys.argv[1:] or TABLES)]:
        write_table(table_name)
