"""`make bench`. It prints Markdown tables, and its progress on standard error."""

import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import django

from benchmarks.suite.report import FAILURES

PARTS = ["comparison", "idle", "commands", "requests"]
ENVIRONMENT = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS, help="[default: all]")
@click.option("--size", "sizes", multiple=True, type=click.Choice(["small", "large"]), default=["small", "large"])
@click.option("--postgresql/--no-postgresql", default=True, help="Also time on a PostgreSQL server, which it starts.")
@click.option("--label-studio", type=ENVIRONMENT, help="A Python environment that has label-studio.")
@click.option("--potato", type=ENVIRONMENT, help="A Python environment that has potato-annotation.")
def main(parts: list[str], sizes: list[str], postgresql: bool, label_studio: Path | None, potato: Path | None) -> None:
    """Time Goldfinch's pages, calls and commands, and the same work on other tools."""
    with TemporaryDirectory(prefix="goldfinch-bench-") as scratch:
        folder = Path(scratch)
        # Django is set up here only to read the URL conf, and must not touch a real installation.
        os.environ.update(GOLDFINCH_HOME=scratch, DJANGO_SETTINGS_MODULE="annotator.settings")
        django.setup()
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
        if "comparison" in parts:
            _compare(folder, label_studio, potato)
        if "idle" in parts:
            from benchmarks.suite.idling import measure_idling

            measure_idling(folder / "idle")
        if {"commands", "requests"} & set(parts):
            from benchmarks.suite.sizes import Timings

            timings = Timings(set(parts))
            try:
                for size in sizes:
                    timings.measure(size, folder / size, postgresql)
            finally:
                timings.print()
    if FAILURES:
        raise SystemExit("\n".join(["These failed, and have no figure:", *FAILURES]))


def _compare(folder: Path, label_studio: Path | None, potato: Path | None) -> None:
    from benchmarks.suite.comparison import compare
    from benchmarks.suite.goldfinch import Goldfinch
    from benchmarks.suite.label_studio import LabelStudio
    from benchmarks.suite.potato import Potato

    others = [(LabelStudio, label_studio), (Potato, potato)]
    compare([Goldfinch(folder / "goldfinch"), *(tool(folder / tool.name, place) for tool, place in others if place)])


main()
