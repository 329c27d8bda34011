"""Write an export's files into an empty folder."""

from collections.abc import Iterable
from contextlib import ExitStack
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

import orjson
from django.db.models import Max

from labeling.gold.export import description, sts_gold, writers
from labeling.gold.export.cases import Gold
from labeling.gold.export.loading import StoredCases
from labeling.gold.export.options import Format, Options
from labeling.gold.export.tables import Row, Table, tables_for
from labeling.gold.missing import what_is_missing
from labeling.jobs.kinds import Progress
from labeling.models import Study

# Few rows are still in the processor's cache when they are written. In Parquet each batch is a row group.
BATCH, ROW_GROUP = 50, 2000


class Export(NamedTuple):
    """`summary` is study.json. No vote or decision in the export has a higher id than the last."""

    summary: Row
    last_vote: int
    last_decision: int


def write_export(study: Study, options: Options, folder: Path, progress: Progress) -> Export:
    """Inside `one_view`."""
    summary, cases = description.describe(study, options), StoredCases(study, options, progress)
    gold = Gold(summary, options.rule)
    sizes = write_tables(gold.rows(cases), summary, options, folder)
    summary |= gold.summary()
    summary["missing"] = what_is_missing(study, summary["outcomes"].values(), options.rule)
    names = {table: file_name(table, options.format) for table in sizes}
    summary["files"] = {name: {"rows": sizes[t], "sha256": checksum(folder / name)} for t, name in names.items()}
    write_json(folder / description.FILE_NAME, summary)
    last_vote, last_decision = (rows.aggregate(last=Max("pk"))["last"] for rows in (study.votes, study.decisions))
    return Export(summary, last_vote or 0, last_decision or 0)


def write_tables(rows: Iterable[tuple[str, Row]], summary: Row, options: Options, folder: Path) -> dict[str, int]:
    """Returns how many rows each table got."""
    tables = tables_for(options, [label["name"] for label in summary["labels"]])
    batches: dict[str, list[Row]] = {name: [] for name in tables}
    sizes, full = dict.fromkeys(tables, 0), ROW_GROUP if options.format == Format.PARQUET else BATCH
    with ExitStack() as stack:
        write = {name: stack.enter_context(_writer(table, summary, options, folder)) for name, table in tables.items()}

        def flush(name: str) -> None:
            write[name](batches[name])
            sizes[name] += len(batches[name])
            batches[name].clear()

        for name, row in rows:
            if name in batches:
                batches[name].append(row)
                if len(batches[name]) == full:
                    flush(name)
        for name in tables:
            flush(name)
    return sizes


def file_name(table: str, format: Format) -> str:
    if format == Format.STS_GOLD:
        return sts_gold.FILES.get(table, f"{table}.jsonl")
    return f"{table}.{format}"


def files_in(folder: Path) -> list[Path]:
    return sorted((path for path in folder.rglob("*") if path.is_file()), key=Path.as_posix)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def write_json(path: Path, value: Row) -> None:
    path.write_bytes(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def _writer(table: Table, summary: Row, options: Options, folder: Path) -> writers.Writer:
    path = folder / file_name(table.name, options.format)
    if path.name in sts_gold.FILES.values():
        return sts_gold.writer(path, table, sts_gold.Codes(summary["labels"]), exact=options.exact)
    if options.format == Format.CSV:
        return writers.csv(path, table, exact=options.exact)
    return {".jsonl": writers.jsonl, ".parquet": writers.parquet, ".xlsx": writers.xlsx}[path.suffix](path, table)
